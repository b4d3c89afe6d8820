"""Opens and runs the resolvers of formats 1 and 2, which a saved pipeline or a folder of the user's may hold."""
