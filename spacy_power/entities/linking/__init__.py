"""Join mentions into clusters, from names, grammar, speakers and the ranker's scores."""
