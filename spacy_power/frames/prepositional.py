"""Verbs whose theme is the object of a preposition (model-labelled).

A pair is listed where the object undergoes the action, as in "bow to the king". Pairs whose object is mostly a
place, time or means ("go to", "live in") are not. The multiword entries of a loaded lexicon count as well.
"""

_VERBS_BY_PREPOSITION = {
    "about": "ask boast brag care complain forget hear know learn speak talk think wonder worry write",
    "across": "come",
    "after": "chase inquire look lust",
    "against": "battle campaign conspire discriminate fight guard plot protest rail rebel retaliate revolt sin "
    "struggle testify vote",
    "around": "revolve",
    "at": "bark frown fire gape gaze glance glare grin growl hiss jeer laugh leer look marvel peer point scoff scowl "
    "scream shoot shout smile snap snarl sneer spit stare swear wave wink yell",
    "down on": "bear clamp crack look",
    "for": "advocate apologize apply ask beg call campaign care cater fight fish grieve hope hunt long look mourn "
    "pay plead pray provide search send vote vouch wait wish work yearn",
    "forward to": "look",
    "from": "benefit borrow escape flee hide profit recoil recover resign shrink suffer withdraw",
    "in": "believe confide engage intervene invest meddle participate persist result specialize trust",
    "in to": "cave give",
    "into": "barge bump crash look",
    "of": "approve beware consist despair disapprove dispose dream hear know speak talk think tire",
    "on": "agree bet call center centre cheat check choke comment concentrate count depend dote dwell eavesdrop "
    "embark encroach feed fire fixate focus gag impose infringe insist intrude lean pick pounce prey rat rely "
    "rivet spit spy strangle survive touch trample trip work",
    "out against": "lash speak",
    "out at": "lash",
    "out on": "walk",
    "out to": "reach",
    "over": "agonize fawn fuss lord obsess preside prevail reign rule tower triumph watch",
    "through": "go look rifle",
    "to": "accede adhere answer apologise apologize appeal apply attend beckon belong bow capitulate cater cling "
    "complain confess conform consent curtsey curtsy defer dictate kneel kowtow lie listen minister motion nod "
    "object pander pray preach propose react refer relate reply resort respond shout speak submit subscribe succumb "
    "surrender talk tend whisper yield",
    "up for": "speak stand stick",
    "up on": "gang give",
    "up to": "look sidle stand suck",
    "up with": "break catch come keep put",
    "upon": "call depend dote encroach impose insist intrude prevail prey rely wait",
    "with": "agree argue bargain clash collaborate collide collude compete comply confer consult cooperate cope "
    "correspond deal disagree fight flirt grapple interfere meddle meet negotiate plead quarrel reason side speak "
    "struggle sympathise sympathize talk tamper toy wrestle",
}

PREPOSITIONAL_VERBS = frozenset(
    f"{verb} {preposition}" for preposition, verbs in _VERBS_BY_PREPOSITION.items() for verb in verbs.split()
)
