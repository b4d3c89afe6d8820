title: "spacy_power"
description: >
  Trains and measures the models that spacy_power ships. Each command fetches the public data that it needs and
  checks its checksum. To change a variable, name the folder too: `spacy project run train . --vars.lexicon my.csv`.

vars:
  # The lexicon to train on: "sap", "rashkin" or a file.
  lexicon: "sap"
  # A local folder of the public data, laid out as in spacy_power/assets.tsv. Empty: SPACY_POWER_DATA, or download.
  data: ""
  # A local folder of encoders. Empty: the hub.
  encoder: ""
  config: "configs/head.cfg"
  predicates: "spacy_power/training/head/predicates.txt"
  # The head that `evaluate` measures.
  head: "spacy_power/connotation/bundled"
  probe_config: "configs/probe.cfg"
  gpu: -1
  # For `adapt-context`: a study, a marked blind sheet drawn from it, and the model to go on from.
  study: "results"
  sheet: "blind.xlsx"
  in_context: "fast"
  wordnet: "/usr/share/wordnet"

directories: ["training"]

workflows:
  train-coref:
    - convert-coref
    - train-coref-fast
    - train-coref-transformer
  speakers:
    - convert-speakers
    - train-speakers
  train-context:
    - prepare-context
    - train-context-transformer
    - train-context-fast

# Commands that read `lexicon` are never skipped: a name such as "sap" cannot be listed under `deps`, and a
# skipped run would miss an edit to the file. They keep their own caches under training/.
commands:
  - name: "train"
    help: "Train the verb head and compile its table into training/power"
    script:
      - >-
        python -m spacy_power.training.head train training/power --config "${vars.config}"
        --lexicon "${vars.lexicon}" --predicates "${vars.predicates}" --data "${vars.data}" --encoder "${vars.encoder}"
    deps:
      - "${vars.config}"
    outputs:
      - "training/power"
    no_skip: true

  - name: "bundle"
    help: "Make training/power the head that the package ships"
    script:
      - >-
        python -c "import shutil; shutil.copytree('training/power', 'spacy_power/connotation/bundled', dirs_exist_ok=True)"
    deps:
      - "training/power"
    outputs:
      - "spacy_power/connotation/bundled"

  - name: "evaluate"
    help: "Measure the verb head, the roles and the entities"
    script:
      - >-
        python -m spacy_power.training.head evaluate training/metrics/head.json --head "${vars.head}"
        --config "${vars.config}" --lexicon "${vars.lexicon}" --data "${vars.data}" --encoder "${vars.encoder}"
      - python -m spacy_power.training.metrics --data "${vars.data}"
    deps:
      - "${vars.config}"
    outputs:
      - "training/metrics/head.json"
    no_skip: true

  - name: "compare"
    help: "Compare variants of the verb head's config on inner folds"
    script:
      - >-
        python -m spacy_power.training.head compare training/metrics/compare.json --config "${vars.config}"
        --lexicon "${vars.lexicon}" --data "${vars.data}" --encoder "${vars.encoder}"
    deps:
      - "${vars.config}"
    outputs:
      - "training/metrics/compare.json"
    no_skip: true

  - name: "probe"
    help: "Rebuild Table 2 and Figure 2 of Probing Power by Prompting in training/probe; it resumes if interrupted"
    script:
      - >-
        python -m spacy_power.training.probing training/probe --config "${vars.probe_config}"
        --lexicon "${vars.lexicon}" --data "${vars.data}" --gpu ${vars.gpu}
    deps:
      - "${vars.probe_config}"
    outputs:
      - "training/probe/table.md"
    no_skip: true

  - name: "glosses"
    help: "Rebuild the WordNet glosses that the verb head reads"
    script:
      - python -m spacy_power.training.head.glosses "${vars.wordnet}"
    outputs:
      - "spacy_power/connotation/glosses.json.gz"
    no_skip: true

  - name: "coref-tables"
    help: "Rebuild the word lists that the entity rules and the pronoun rankers read"
    script:
      - python -m spacy_power.training.coref.tables "${vars.wordnet}" --data "${vars.data}"
      - python -m spacy_power.training.coref.word_classes "${vars.wordnet}"
    no_skip: true

  - name: "convert-coref"
    help: "Convert LitBank, GUM, GAP and PDNC into training data for the pronoun rankers"
    script:
      - python -m spacy_power.training.coref.convert training/coref/corpus --data "${vars.data}"
    outputs:
      - "training/coref/corpus"

  - name: "train-coref-fast"
    help: "Train the pronoun ranker of coref=fast"
    script:
      - >-
        python -m spacy train configs/coref_fast.cfg -o training/coref/fast
        --paths.train training/coref/corpus/train.spacy --paths.dev training/coref/corpus/dev.spacy
    deps:
      - "configs/coref_fast.cfg"
      - "training/coref/corpus"
    outputs:
      - "training/coref/fast/model-last"

  - name: "train-coref-transformer"
    help: "Train the pronoun ranker of coref=transformer"
    script:
      - >-
        python -m spacy train configs/coref_transformer.cfg -o training/coref/transformer
        --paths.train training/coref/corpus/train.spacy --paths.dev training/coref/corpus/dev.spacy
    deps:
      - "configs/coref_transformer.cfg"
      - "training/coref/corpus"
    outputs:
      - "training/coref/transformer/model-last"

  - name: "bundle-coref"
    help: "Make the trained pronoun rankers the ones that the package ships"
    script:
      - python -m spacy_power.training.coref.bundle training/coref
    no_skip: true

  - name: "evaluate-coref"
    help: "Measure the entities and the pronouns with coref=transformer"
    script:
      - python -m spacy_power.training.metrics --coref transformer --data "${vars.data}"
    no_skip: true

  - name: "convert-speakers"
    help: "Parse PDNC's novels and LitBank for the model of speakers"
    script:
      - python -m spacy_power.training.speakers.convert training/speakers --data "${vars.data}"
    outputs:
      - "training/speakers"

  - name: "train-speakers"
    help: "Train the model of speakers that the package ships; run it after bundle-coref"
    script:
      - python -m spacy_power.training.speakers.train training/speakers spacy_power/entities/bundled/speakers.safetensors
    deps:
      - "training/speakers"
    no_skip: true

  - name: "train-factuality"
    help: "Train the model of whether an event happened that the package ships"
    script:
      - python -m spacy_power.training.factuality --data "${vars.data}"
    no_skip: true

  - name: "prepare-context"
    help: "Parse the labelled texts and the rated words for the in-context models"
    script:
      - python -m spacy_power.training.context prepare training/context/corpus --data "${vars.data}"
    deps:
      - "assets/in_context"
    outputs:
      - "training/context/corpus"

  - name: "train-context-transformer"
    help: "Train the model of in_context=transformer"
    script:
      - >-
        python -m spacy_power.training.context transformer training/context/corpus training/context/transformer
        --encoder "${vars.encoder}" --gpu ${vars.gpu}
    deps:
      - "configs/context.cfg"
      - "training/context/corpus"
    outputs:
      - "training/context/transformer"

  - name: "train-context-fast"
    help: "Train the model of in_context=fast, with the transformer model as its teacher"
    script:
      - >-
        python -m spacy_power.training.context fast training/context/corpus training/context/transformer
        training/context/fast --encoder "${vars.encoder}" --gpu ${vars.gpu}
    deps:
      - "configs/context.cfg"
      - "training/context/corpus"
      - "training/context/transformer"
    outputs:
      - "training/context/fast"

  - name: "bundle-context"
    help: "Make the trained in-context models the ones that the package ships"
    script:
      - python -m spacy_power.training.context bundle training/context
    no_skip: true

  - name: "adapt-context"
    help: "Go on training an in-context model from a marked sheet, into training/context/adapted"
    script:
      - >-
        python -m spacy_power.training.context adapt "${vars.study}" "${vars.sheet}"
        --model "${vars.in_context}" --encoder "${vars.encoder}"
    no_skip: true

  - name: "validity"
    help: "Measure every kind of score against readers' judgements, for docs/validity.md"
    script:
      - python -m spacy_power.training.validity --data "${vars.data}"
    no_skip: true

  - name: "benchmark"
    help: "Compare speed and memory with a plain parse and with Riveter's floor; run it on an idle machine"
    script:
      - python -m scripts.benchmark speed --data "${vars.data}"
    no_skip: true

  - name: "benchmark-models"
    help: "Measure speed and accuracy with each installed en_core_web parser"
    script:
      - python -m scripts.benchmark models --data "${vars.data}"
    no_skip: true

  - name: "studies"
    help: "Rerun the papers' case studies, and rewrite docs/worked and its figures"
    script:
      - python -m scripts.worked --data "${vars.data}" --work training/studies --docs docs
    outputs:
      - "docs/worked"
    no_skip: true
