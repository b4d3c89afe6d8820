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
  # How long `mend` trains each model.
  mend_steps: 600
  wordnet: "/usr/share/wordnet"

directories: ["training"]

workflows:
  # Each model learns from the output of those before it.
  models:
    - convert-reader
    - train-reader
    - train-people
    - convert-coref
    - train-coref
    - convert-speakers
    - train-speakers
    - convert-context
    - train-context
  mend:
    - convert-reader
    - mend-reader
    - convert-context
    - mend-context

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

  - name: "convert-reader"
    help: "Convert the public corpora and assets/examples into the reader's training data"
    script:
      - python -m spacy_power.training.reader training/reader/corpus --data "${vars.data}"
    deps:
      - "assets"
    outputs:
      - "training/reader/corpus"

  - name: "train-reader"
    help: "Train the reader that the package ships"
    script:
      - >-
        python -m spacy train configs/reader.cfg -o training/reader --gpu-id ${vars.gpu}
        --code spacy_power/training/network/component.py
      - python -m spacy_power.training.bundle training/reader/model-last
    deps:
      - "configs/reader.cfg"
      - "training/reader/corpus"
    outputs:
      - "training/reader/model-last"

  - name: "mend-reader"
    help: "Go on training the shipped reader"
    script:
      - >-
        python -m spacy train configs/reader.cfg -o training/reader --gpu-id ${vars.gpu}
        --code spacy_power/training/network/component.py --training.max_steps ${vars.mend_steps}
        --training.optimizer.learn_rate.initial_rate 0.00006
        --initialize.components.power_network.weights spacy_power/network/bundled/reader.safetensors
      - python -m spacy_power.training.bundle training/reader/model-last
    deps:
      - "configs/reader.cfg"
      - "training/reader/corpus"
    outputs:
      - "training/reader/model-last"

  - name: "train-people"
    help: "Train the model of who is who in a book that the package ships, and measure it on each novel left out"
    script:
      - python -m spacy_power.training.people --data "${vars.data}"
    no_skip: true

  - name: "coref-tables"
    help: "Rebuild the word lists that the entity rules and the resolver read"
    script:
      - python -m spacy_power.training.coref.tables "${vars.wordnet}" --data "${vars.data}"
      - python -m spacy_power.training.coref.word_classes "${vars.wordnet}"
    no_skip: true

  - name: "convert-coref"
    help: "Convert LitBank, GUM, GAP and PDNC into training data for the resolver"
    script:
      - python -m spacy_power.training.coref.convert training/coref/corpus --data "${vars.data}"
    outputs:
      - "training/coref/corpus"

  - name: "train-coref"
    help: "Train the resolver that the package ships"
    script:
      - >-
        python -m spacy train configs/coref.cfg -o training/coref
        --paths.train training/coref/corpus/train.spacy --paths.dev training/coref/corpus/dev.spacy
      - python -m spacy_power.training.bundle training/coref/model-last
    deps:
      - "configs/coref.cfg"
      - "training/coref/corpus"
    outputs:
      - "training/coref/model-last"

  - name: "convert-speakers"
    help: "Parse PDNC's novels and LitBank for the model of speakers"
    script:
      - python -m spacy_power.training.speakers.convert training/speakers --data "${vars.data}"
    outputs:
      - "training/speakers"

  - name: "train-speakers"
    help: "Train the model of speakers that the package ships"
    script:
      - python -m spacy_power.training.speakers.train training/speakers spacy_power/network/bundled/speakers.safetensors
    deps:
      - "training/speakers"
    no_skip: true

  - name: "convert-context"
    help: "Read the rated texts, examples and words for the in-context model"
    script:
      - python -m spacy_power.training.context training/context/corpus --data "${vars.data}"
    deps:
      - "assets"
    outputs:
      - "training/context/corpus"

  - name: "train-context"
    help: "Train the in-context model that the package ships"
    script:
      - >-
        python -m spacy train configs/context.cfg -o training/context --gpu-id ${vars.gpu}
        --code spacy_power/training/network/component.py
      - python -m spacy_power.training.bundle training/context/model-last
    deps:
      - "configs/context.cfg"
      - "training/context/corpus"
    outputs:
      - "training/context/model-last"

  - name: "mend-context"
    help: "Go on training the shipped in-context model"
    script:
      - >-
        python -m spacy train configs/context.cfg -o training/context --gpu-id ${vars.gpu}
        --code spacy_power/training/network/component.py --training.max_steps ${vars.mend_steps}
        --training.optimizer.learn_rate.initial_rate 0.00006
        --initialize.components.power_network.weights spacy_power/network/bundled/context.safetensors
      - python -m spacy_power.training.bundle training/context/model-last
    deps:
      - "configs/context.cfg"
      - "training/context/corpus"
    outputs:
      - "training/context/model-last"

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
