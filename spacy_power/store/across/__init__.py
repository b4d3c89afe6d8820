"""What takes all of a study's documents to decide: who is who, and which documents are copies."""
