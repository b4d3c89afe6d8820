"""Read and write the text files and tables that users bring."""
