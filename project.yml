title: "spacy_power"
description: >
  Trains and measures the models that spacy_power ships. Each command fetches the public data that it needs and
  checks its checksum. To change a variable, name the folder too: `spacy project run train . --vars.lexicon my.csv`.

vars:
  # The lexicon to train on: "sap", "rashkin" or a file.
  lexicon: "sap"
  # A local folder of the public data, laid out as in spacy_power/assets.tsv. Empty: SPACY_POWER_DATA, or download.
  data: ""
  # A local folder of the head's encoders. Empty: the hub.
  encoder: ""
  config: "configs/head.cfg"
  predicates: "spacy_power/training/head/predicates.txt"
  # The head that `evaluate` measures.
  head: "spacy_power/connotation/bundled"
  probe_config: "configs/probe.cfg"
  gpu: -1

directories: ["training"]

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
    deps:
      - "${vars.config}"
    outputs:
      - "training/metrics/head.json"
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

  - name: "studies"
    help: "Rerun the papers' case studies, and rewrite docs/worked and its figures"
    script:
      - python -m spacy_power.training.studies --data "${vars.data}" --work training/studies --docs docs
    outputs:
      - "docs/worked"
    no_skip: true
