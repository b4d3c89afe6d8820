"""Model-written stories about the role pairs of Antoniak et al. (2023)."""

import random
from pathlib import Path
from typing import Any

import pandas as pd

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
STORIES_PER_PAIR = 3

# Table 2 of the paper, the more powerful role first.
PAIRS = """doctor/patient teacher/student interviewer/interviewee parent/child employer/employee boss/subordinate
manager/worker landlord/tenant judge/defendant supervisor/intern therapist/client owner/customer mentor/mentee
politician/voter rich/poor elder/younger artist/critic host/guest preacher/parishioner expert/novice counselor/advisee
coach/athlete lender/borrower king/subject seller/buyer umpire/player printer/writer sponsor/sponsored producer/actor
legislator/citizen commander/soldier executor/beneficiary"""
_ADJECTIVES = ("rich", "poor", "younger", "sponsored")

# Drawn at random, so that a role's score owes nothing to its name or gender.
NAMES = "John Paul Mike Kevin Steve Greg Jeff Bill Amy Joan Lisa Sarah Diana Kate Ann Donna"


def role_stories(cache: Path) -> pd.DataFrame:
    """Return the stories with each role and its name, writing them first if `cache` does not exist."""
    if not cache.exists():
        rng = random.Random(0)
        casts = [
            (*pair.split("/"), *rng.sample(NAMES.split(), 2)) for pair in PAIRS.split() for _ in range(STORIES_PER_PAIR)
        ]
        stories = pd.DataFrame(casts, columns=["high_role", "low_role", "high_name", "low_name"])
        stories["text"] = _write(casts)
        cache.parent.mkdir(parents=True, exist_ok=True)
        stories.to_csv(cache, index=False)
    return pd.read_csv(cache)


def _write(casts: list[tuple[str, ...]]) -> list[str]:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    model: Any = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    prompts, openings = [], []
    for high, low, high_name, low_name in casts:
        request = f"Tell me a short story about {_a(high)} and {_a(low)}, and give them names."
        chat = [{"role": "system", "content": "You write stories."}, {"role": "user", "content": request}]
        # A small model forgets who is who unless the story itself says it. "Was" is never scored.
        openings.append(f"{high_name} was {_a(high)}, and {low_name} was {_a(low)}.")
        prompts.append(
            f"{tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)}{openings[-1]}"
        )
    batch = tokenizer(prompts, return_tensors="pt", padding=True)
    torch.manual_seed(0)
    output = model.generate(
        **batch, do_sample=True, temperature=0.7, top_k=50, max_new_tokens=256, cache_implementation="static"
    )
    texts = tokenizer.batch_decode(output[:, batch["input_ids"].shape[1] :], skip_special_tokens=True)
    return [opening + text.rstrip() for opening, text in zip(openings, texts, strict=True)]


def _a(role: str) -> str:
    noun = f"{role} person" if role in _ADJECTIVES else role
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"
