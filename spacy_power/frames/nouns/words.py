"""The nouns that name events, by how they take their participants (model-labelled). All are lemmas.

A noun that mostly means a thing, a place or a body of people ("building", "government") is left out.
"""

from spacy_power.frames.words import words

# A lone possessor undergoes these, and so does the object of "of": "her arrest", "the arrest of Maria".
UNDERGONE = words(
    "abduction acquittal admittance annihilation appointment arraignment arrest assassination banishment baptism "
    "beating beheading birth burial canonization captivity capture castration censure coercion confinement "
    "conscription conviction coronation cremation crucifixion death decapitation defeat degradation dehumanization "
    "demise demotion deportation deprivation destruction detainment detention disappearance disenfranchisement "
    "disgrace dismissal displacement dispossession disqualification downfall drowning education ejection election "
    "elevation elimination emancipation employment empowerment enslavement evacuation eviction exclusion "
    "excommunication execution exile exoneration expulsion extermination extradition firing flogging hanging "
    "hospitalization humiliation impeachment imprisonment inauguration incarceration indictment induction injury "
    "internment interrogation isolation jailing kidnapping layoff liberation lynching marginalization martyrdom "
    "mistreatment murder mutilation naturalization nomination oppression ordination ouster ousting overthrow "
    "persecution poisoning promotion prosecution punishment rape reappointment reelection rehabilitation "
    "reinstatement release relocation removal repatriation replacement rescue resettlement ruin sacking "
    "segregation sentencing slaying starvation sterilization subjection subjugation subordination suspension torture "
    "transfer treatment trial upbringing victimization whipping"
)
# The possessor does these, and the object of "of" undergoes them: "her criticism of the mayor".
TRANSITIVE = words(
    "abandonment abolition abuse acceptance acknowledgement acknowledgment acquisition admiration adoption adoration "
    "advocacy ambush analysis annexation appreciation approval assault assessment attack avoidance betrayal "
    "blackmail blockade bombardment bombing boycott bribery bullying burning cancellation care censorship choice "
    "closure colonization command completion concealment condemnation confiscation conquest consideration control "
    "coverage creation criticism critique deception defamation defence defense defiance demolition denial "
    "denunciation depiction description desertion disapproval disclosure discovery dislike disregard "
    "distrust domination dread embrace encouragement endorsement enforcement envy establishment evaluation "
    "examination experience exploitation exploration extortion fear guidance handling harassment hatred hijacking "
    "hiring imitation implementation imposition inspection interpretation intimidation introduction invasion "
    "invention investigation killing knowledge lack leadership looting loss love management manipulation massacre "
    "mastery mistrust mockery monitoring need neglect observation occupation oversight pardon patronage plunder "
    "portrayal possession praise prohibition protection publication purchase pursuit questioning ratification rebuke "
    "recognition recommendation recruitment regulation rejection renunciation repeal representation repression "
    "repudiation resentment restoration review revision ridicule robbery sabotage sale scrutiny search seduction "
    "seizure selection shelling shooting siege slaughter sponsorship stabbing study supervision support suppression "
    "surveillance suspicion takeover theft thought trafficking understanding use veto view violation worship"
)
# The possessor does these, and so does the object of "of": "her refusal", "the arrival of the troops".
INTRANSITIVE = words(
    "abdication accession accomplishment accusation achievement act action admission advance advice aggression "
    "agreement aid airstrike alliance allegation announcement answer apology appeal application approach argument "
    "arrival assent assertion assistance assumption assurance atrocity attempt attendance attention ban battle "
    "behavior behaviour belief bet bid blessing blow blunder boast brutality call campaign capitulation challenge "
    "chat claim clash collaboration comment commitment competition complaint compliance compromise "
    "concession conclusion conduct confession confrontation consent conspiracy consultation contact contempt "
    "contribution conversation cooperation correspondence coup crackdown crime cruelty crusade cry deal debate debut "
    "decision declaration decree defection deference demand demonstration departure dependence desire determination "
    "devotion disagreement discrimination discussion disobedience dispute dissent dominance donation doubt dream "
    "effort emigration encounter endeavor endeavour entreaty entry error escape exertion expectation expedition "
    "explanation failure faith fall feud fight flight forgiveness graduation guess help hesitation hope hug "
    "immigration influence inquiry insistence instruction insult insurrection intention interference intervention "
    "interview intrusion investment invitation involvement journey judgement judgment kick kiss laugh laughter "
    "lawsuit lecture lie look loyalty march marriage meeting migration misconduct mistake move mutiny negotiation "
    "obedience objection offensive offer opposition order participation payment performance permission perseverance "
    "persistence petition pity plan plea pledge plot prayer prediction preference preparation presentation "
    "pressure proclamation progress promise proposal protest punch quarrel question raid reaction reassurance "
    "rebellion recovery reform refusal reign reliance remark reply report reprimand reproach request research "
    "resignation resistance resolution respect response retaliation retirement retreat return revenge revolt ride "
    "riot rise rule ruling sacrifice sanction scream service shot shout sigh slap smile sob speech statement stay "
    "step strike struggle submission success suffering suggestion suicide surrender survival sympathy talk testimony "
    "threat toil tour travel trip triumph trust tyranny uprising vengeance verdict victory violence visit vote vow "
    "voyage walk war warning welcome win wish withdrawal work"
)
EVENT_NOUNS = UNDERGONE | TRANSITIVE | INTRANSITIVE

# The nouns whose theme follows a preposition: "attacks on women".
THEME_AFTER = {
    "against": words(
        "abuse accusation action aggression airstrike allegation assault atrocity attack battle boycott brutality "
        "campaign complaint conspiracy coup crackdown crime crusade discrimination fight insurrection lawsuit mutiny "
        "offensive plot protest raid rebellion repression resistance retaliation revenge revolt sanction strike "
        "struggle threat uprising vengeance victory violence war win"
    ),
    "at": words("look shot smile"),
    "for": words(
        "admiration care contempt disregard fear hatred love need pity praise respect search support sympathy"
    ),
    "in": words("belief faith trust"),
    "into": words("inquiry investigation"),
    "on": words(
        "airstrike assault attack ban crackdown dependence influence pressure raid reliance revenge sanction vengeance "
        "war"
    ),
    "over": words("command control dominance domination influence mastery reign rule triumph tyranny victory win"),
    "to": words(
        "aid apology appeal assistance attention call capitulation challenge cruelty deference devotion help insult "
        "invitation loyalty marriage obedience opposition resistance submission support surrender threat visit warning"
    ),
    "with": words(
        "agreement alliance argument battle chat clash collaboration competition compliance confrontation consultation "
        "contact conversation cooperation correspondence deal disagreement discussion dispute encounter feud fight "
        "interference interview meeting negotiation quarrel struggle talk war"
    ),
}
THEME_AFTER["upon"] = THEME_AFTER["on"]
THEME_AFTER["toward"] = THEME_AFTER["towards"] = words(
    "aggression behavior behaviour brutality conduct contempt cruelty hatred resentment violence"
)
# The nouns that have an addressee after "to": "her reply to the king".
ADDRESSED = words(
    "advice announcement answer complaint concession confession contribution donation explanation instruction lie "
    "offer order payment petition plea pledge prayer promise proposal question recommendation remark reply report "
    "request response sale service speech statement suggestion vow"
)
# The nouns whose agent follows "from": "criticism from the bishops".
AGENT_AFTER_FROM = (ADDRESSED - {"sale"}) | words(
    "abuse aid apology appeal approval assistance assurance attack blow call challenge command comment competition "
    "condemnation consent cooperation criticism demand encouragement endorsement guidance harassment help "
    "interference invitation kiss objection opposition pardon permission praise pressure protest reaction rebuke "
    "resistance support sympathy testimony threat visit warning"
)
# With "the", the object of "of" gives these and does not get them: "with the support of the army".
BESTOWED = words(
    "admiration approval care command control disapproval encouragement endorsement envy guidance leadership "
    "oversight patronage praise protection recommendation scrutiny sponsorship supervision support suspicion"
)

# As the first half of a compound these act ("police killings"), and those are acted on ("child abuse").
INSTITUTIONS = words(
    "army authority coalition committee company congress council court employer enemy gang government guerrilla "
    "insurgent jury militant military militia mob navy opposition parliament party police rebel regime senate "
    "settler state terrorist union"
)
SUBJECTED = words(
    "child citizen civilian detainee elder employee immigrant inmate journalist migrant passenger patient prisoner "
    "refugee slave staff student tenant voter wife worker"
)

# Phrases that name no event, by the preposition before the noun: "in order", "of use".
IDIOMS = {
    "in": words("order return view need conclusion question answer response reply respect contact advance possession"),
    "of": words("use service"),
    "for": words("lack sale"),
    "at": words("work loss"),
    "with": words("respect view"),
    "by": words("birth"),
}

_SAID = words(
    "advice announcement answer apology appeal approval assurance blessing call command comment consent denial "
    "description encouragement endorsement explanation instruction interview invitation lecture order permission "
    "pledge praise presentation promise rebuke recommendation reply report reprimand response ruling speech statement "
    "suggestion testimony threat verdict warning"
)
_HELP = words("aid assistance care guidance help protection service support")
_BLOWS = words("beating blow flogging hug kick kiss punch punishment slap whipping")
_FORCE = words(
    "abuse airstrike ambush arrest assassination assault attack bombing boycott campaign coup crackdown "
    "demonstration deportation examination execution expedition inquiry inspection interrogation interview invasion "
    "investigation killing massacre murder negotiation offensive protest raid rebellion reform rescue research "
    "review revolt robbery search strike study surveillance takeover uprising"
)
_SWAY = words("command control dominance influence leadership oversight pressure rule supervision veto")
# Light verbs, whose subject does what their object names, and the nouns that each takes.
LIGHT_VERBS = {
    "make": (INTRANSITIVE - words("work rule marriage look"))
    | words("acquisition analysis appointment arrest assault assessment attack choice denial discovery examination")
    | words("inspection investigation observation purchase recommendation revision sale search selection study use"),
    "give": _SAID | _HELP | _BLOWS | words("attention birth consideration cry laugh look performance shout sigh smile"),
    "take": words("action care command control flight journey look pity possession revenge ride step tour trip walk"),
    "have": THEME_AFTER["with"] | _SWAY | words("doubt dream experience faith hope intention look question respect"),
    "do": words("analysis research review service study work"),
    "pay": words("attention call visit"),
    "hold": words("consultation debate demonstration discussion meeting negotiation protest talk"),
    "put": words("pressure question"),
    "reach": words("agreement compromise conclusion deal decision verdict"),
    "strike": words("blow deal"),
    "wage": words("battle campaign fight struggle war"),
    "commit": words("abuse assault atrocity crime error murder rape robbery suicide theft violation violence"),
    "impose": words("ban blockade censorship control punishment sanction"),
    "inflict": _BLOWS | words("defeat injury torture"),
    "issue": _SAID | words("challenge decree pardon proclamation"),
    "deliver": _SAID | _BLOWS,
    "express": words("admiration approval contempt desire disapproval doubt fear hope opposition support sympathy"),
    **dict.fromkeys(("file", "lodge"), words("appeal application claim complaint lawsuit objection petition protest")),
    **dict.fromkeys(("lend", "provide", "render"), _HELP | words("advice")),
    **dict.fromkeys(("exercise", "exert", "wield"), _SWAY),
    **dict.fromkeys(("carry out", "conduct", "launch", "mount", "perform", "perpetrate", "stage", "undertake"), _FORCE),
}
# Verbs whose subject undergoes what their object names: "suffered abuse".
UNDERGOING_VERBS = words("endure experience face receive suffer sustain undergo")
# The same, but they are events in their own right: "resisted arrest".
CONFRONTING_VERBS = words("avoid await deserve escape evade flee resist risk survive")
# The theme of these verbs is said to have done what follows "of", "with" or "for".
ALLEGING_VERBS = words("accuse acquit arrest blame charge detain indict investigate prosecute sue suspect try want")
CONDEMNING_VERBS = words("convict execute fine hang imprison jail punish sentence")
OFFENCES = words(
    "abduction abuse assassination assault attack betrayal blackmail bombing bribery brutality conspiracy crime "
    "cruelty deception defamation desertion discrimination disobedience exploitation extortion harassment hijacking "
    "insurrection interference intimidation involvement kidnapping killing looting massacre misconduct murder mutiny "
    "neglect participation poisoning rape rebellion robbery sabotage shooting slaying stabbing theft torture "
    "trafficking violation violence"
)

# An event with one of these adjectives, or as the object of one of these verbs and nouns, is not stated as fact.
UNREAL_ADJECTIVES = words(
    "alleged any attempted expected forthcoming future imminent impending intended likely pending planned possible "
    "potential proposed prospective purported rumored rumoured scheduled supposed suspected threatened upcoming"
)
UNREAL_GOVERNORS = ALLEGING_VERBS | words(
    "accusation advocate allegation allege anticipate ask attempt await beg call case chance consider contemplate "
    "danger demand denial deny deserve desire expect face fear hope need offer order petition plan plead plot "
    "possibility predict prepare promise proposal propose prospect push recommend request require resist risk rumor "
    "rumour seek suspicion threat threaten urge vow wait warn warrant wish"
)
# Their object does not happen: "escaped arrest", "a lack of support".
AVERTING = words("absence avert avoid escape evade foil lack prevent refuse thwart withhold")
