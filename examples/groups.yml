migrants: [migrant, refugee, asylum seeker]
police:
  words: [police]
  # The bare "officers" and the title "Inspector". The word `officer` would also admit a loan officer.
  regex: ['^(the |two )?officers$', '^inspector (?!general)\w']
