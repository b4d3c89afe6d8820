"""Link mentions into people, groups and organisations."""
