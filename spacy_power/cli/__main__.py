"""Run the command line as `python -m spacy_power.cli`."""

from spacy_power.cli.app import main

if __name__ == "__main__":
    main()
