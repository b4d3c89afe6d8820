migrants: [migrant, refugee, asylum seeker]
police: [police, officer, inspector]
