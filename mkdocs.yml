site_name: spacy_power
use_directory_urls: false

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]

plugins:
  - search
  - mkdocs-jupyter:
      include: ["*.ipynb"]
      include_source: true
  - mkdocstrings:
      handlers:
        python:
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            members_order: source
            docstring_options: {warn_missing_types: false}

markdown_extensions:
  - pymdownx.superfences

validation:
  omitted_files: warn
  anchors: warn

nav:
  - index.md
  - Tutorials: [tutorials/news.ipynb, tutorials/novel.ipynb, tutorials/voice.ipynb, glossary.md]
  - Texts: [input.md, cli.md, scale.md]
  - People: [cast.md, groups.md, speakers.md, coreference.md]
  - Scores: [events.md, in-context.md, rating-guide.md, own-scores.md, lexica.md]
  - Results: [studies.md, statistics.md, figures.md, report.md]
  - Publishing: [validation.md, validity.md, accuracy.md, model-card.md, limits.md]
  - Worked studies: [worked/films.md, worked/immigration.md, worked/pride-and-prejudice.md, worked/role-pairs.md]
  - The two papers: [riveter.md, probing.md]
  - For programmers: [components.md, reference.md, models.md, training.md, architecture.md, formats.md]
