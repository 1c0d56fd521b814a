"""The table of everyday wordings. docs/everyday.md lists its examples, and a test holds the two together.

A pattern is a regular expression over a line as `line_text.text_of` spells it, in which `<name>` stands for one of
`PARTS`. The first row that changes the line is applied, and so on until none does. So a row may give another everyday
wording, and no row may match a plain line in a way that changes its meaning.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from . import card_games, having, moving, places, scoring, showing, things, together, turns
from .context import Context, Match, Place, owned
from .line_text import BLOCK

_BRACKETS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_WORD = r"(?!(?:if|and|or|not|is|to|from|with|where|as|of|in|on|by|forward|back|has|have|does|do|there)\b)\w+"
_SHORT = (
    rf"(?:(?:the|every|a|another|no|your|its) (?:{_WORD} ){{0,3}}?(?!\d))?(?:{_WORD}(?:\.\w+"
    rf"|\.{_BRACKETS})?|{_BRACKETS})"
)
_PHRASE = rf"{_SHORT}(?:'s (?:{_WORD} )??(?!\d){_WORD})*"
_SUM = rf"{_PHRASE}(?: [-+*/] {_PHRASE})*"
_VERBS = "move|take|give|deal|show|set|add|subtract|let|say|choose|pick|find|turn|roll|spin|swap|end|explain|send|put"
_PLAYER = rf"(?!(?:{_VERBS}) ){_PHRASE}(?: with the (?:most|least) {_PHRASE})?"

PARTS = {
    "brackets": _BRACKETS,
    "phrase": _PHRASE,
    "player": _PLAYER,
    "who": rf"(?P<who>{_PLAYER})",
    "you": rf"(?:(?P<who>{_PLAYER}) )??",  # A subject, which is `you` if it is left out.
    "thing": rf"(?!\d)(?P<thing>{_PHRASE}(?: (?:of|on) {_PHRASE})*)",
    "n": rf"(?!(?:space|step|square|place)s\b|extra\b)(?P<n>\d+|a|another|{_SUM})",
    "count": rf"(?P<n>(?:all|half)(?: of)?(?: your| their| its| the)?|every|\d+|a|another|the|{_SUM})",
    "unit": (
        rf"(?: (?:more |extra |bonus )?(?:of (?:your|their) )?(?P<random>random )?(?P<unit>{_WORD}"
        rf"(?: {_WORD})??))??"
    ),
    "spaces": r"(?: (?:more |extra )?(?:space|square|step|place|field)s?)?",
    "quietly": r"(?P<quietly> without landing)?",
    "go": r"(?:move|go|goe|jump|hop|step|walk|run|slide|fall|climb|advance|skip|return)s?",
    "send": r"(?:move|send|push|put|bump|knock|advance|slide|return|bring|place)",
    "way": r"(?P<way>forward|back|(?:north|south)(?:east|west)?|east|west|(?<=going )(?:against )?\w+)",
    "start": (
        r"(?:to )?(?:the |its |your |their )?(?P<place>start|beginning|home)(?:ing)?(?: space)?"
        r"(?: without landing)?"
    ),
    # A test starts after one of these words, and its subject has none of them.
    "test": r"(?:(?<=\bif )|(?<=\band )|(?<=\bor )|(?<=\bnot )|(?<=\bwhere )|(?<=\bexpect )|(?<=\())",
    "subject": rf"(?P<subject>(?:(?!\b(?:if|and|or|not|where|is|there)\b)[^():,]|{_BRACKETS})+?)",
    "end": r"(?=$|:|\)|,| (?:and|or|if|otherwise|with the|as|without)\b)",
    "value": r"(?:a )?\w+(?:\.\w+)?",
    "rule": r"(?P<rule>rule \w+(?: before \w+)?)",
    "bound": r"(?P<bound>(?:at (?:least|most)|(?:more|fewer|less) than|over|under|exactly|only|just) )?",
    "holder": r"(?:your|their|its) (?P<holder>\w+)",
    "die": r"(?: (?:the |a )?(?!again\b|as\b)\w+)?",
}


class Rewrite(NamedTuple):
    """`plain` is a template of the pattern's groups, or a function that gives None where the row does not apply.

    `place` limits the row to lines there; the pattern of such a row must match the whole line. A file is first read
    without its base, when no function that needs the game's names can be called: `stand_in` is then the template.
    """

    example: str
    pattern: str
    plain: str | Callable[[Match, Context], str | None]
    place: Place | None = None
    stand_in: str | None = None

    @property
    def regex(self) -> re.Pattern[str]:
        """The pattern, with its parts written out."""
        return _compiled(self.pattern, bool(self.place))


@cache
def _compiled(pattern: str, whole: bool) -> re.Pattern[str]:
    pattern = re.sub(r"(?<!\?P)<(\w+)>", lambda part: PARTS[part[1]], pattern)
    return re.compile(f"^(?:{pattern})$" if whole else pattern, re.IGNORECASE)


def _sets(match: Match, context: Context) -> str | None:
    """`becomes` is plain wording for a piece, so what is wrong with such a line is said as it stands."""
    noun, game = match[1].split()[-1].lower(), context.game
    is_thing = (game.piece_kind(noun) or game.card_kind(noun)) and not (noun in game.counters or context.is_local(noun))
    return None if is_thing and " becomes " in match[0] else f"set {match[1]} to {match[2]}"


def _statement(example: str, pattern: str, plain: str | Callable[[Match, Context], str | None]) -> Rewrite:
    return Rewrite(example, pattern, plain, "script", "do nothing" if callable(plain) else None)


_ITSELF = "itself"  # As a stand-in: the function needs no names.
_ACTION = (
    r"(?:you|move|go|miss|lose|skip|take|roll|spin|add|subtract|set|gain|get|end|swap|draw|discard|pay|steal|say|show"
    r"|play|stop|send|give|win|do|reverse) "
)
_NOT_SAY = r"(?!say |explain |let |prefer )"

TABLE: dict[str, list[Rewrite]] = {
    "Small words and signs": [
        Rewrite("you win.", r"(?<=[\w)])[.!]$", ""),
        Rewrite(
            "add three to your coins",
            rf"(?<!choose )(?<!rule )(?<!next )\b(?:{'|'.join(things.NUMBERS)})\b",
            things.number_word,
            None,
            _ITSELF,
        ),
        Rewrite(
            "choose a placing of ell, turned or flipped, on spaces", r", turned (?:or|and) flipped(?:,(?! asking))?", ""
        ),
        Rewrite("if pips isn't 6:", r"\b(is|are|do|does)n't\b", "{0} not"),
        Rewrite("if you're red:", r"\b(?:(you)'re|(it|there)'s(?= (?:a|no|not) ))", "{0}{1} is"),
        Rewrite("if you aren't red:", r"\bare not\b", "is not"),
        Rewrite(
            "if everyone is red:", r"\bevery ?(?:one|body)\b(?! else)|\ball (?:of )?(?:the )?players\b", "every player"
        ),
        Rewrite(
            "everyone else misses a turn",
            r"\b(?:every ?(?:one|body) else|(?:all |each |every )?(?:the )?other players|(?:each|every) other player"
            r"|all (?:your )?opponents)\b",
            "every opponent",
        ),
        Rewrite("if anybody is red:", r"\b(?:any|some) ?(?:one|body)\b(?! else)|\bany player\b", "a player"),
        Rewrite(
            "choose someone else",
            r"\b(?:any|some) ?(?:one|body) else\b|\bany (?:other player|opponent)\b",
            "a opponent",
        ),
        Rewrite("no one wins", r"(?<!there is )\bno (?:- )?(?:one|1|player(?= wins))\b", "nobody"),
        Rewrite("for every player:", r"^for (?:every|all) ", "for each "),
        Rewrite(
            "move each pawn to track.0",
            r"^(?!cards |die |spinner |wheel |replace )(.*?)(?<!for )\beach (?=\w)",
            "{0}every ",
        ),
        Rewrite(
            "move all of your pawns to track.0",
            r"(?<!lose )(?<!loses )(?<!discard )(?<!discards )\ball (?:of )?your (\w+)(?= (?:is|to|back|forward) )",
            "every {0} of yours",
        ),
        Rewrite(
            "shuffle all the tokens",
            r"(?:(?<=shuffle )|(?<=move )|(?<=turn )|(?<=show )|(?<=if )|(?<=send )|(?<=roll )|(?<=set )"
            r"|(?<=sum of )|(?<=total of ))all (?:(?:of )?the )?",
            "every ",
        ),
        Rewrite(
            "set your lucky to true",
            r"(?<=to |is |if |.= )(?:(t)rue|false)$",
            lambda match, _: "yes" if match[1] else "no",
            None,
            _ITSELF,
        ),
    ],
    "Blocks": [
        Rewrite("else:", r"^else\b", "otherwise"),
        Rewrite("elif pips is 2:", r"^(?:elif|elseif|elsif)\b", "otherwise if"),
        _statement("unless pips is 6:", r"unless (.+):", "if not ({0}):"),
        _statement("if pips is 6 then:", r"((?:otherwise )?if .+?),? then:?", "{0}:"),
        _statement("when pips is 6:", r"when(?:ever)? (.+):", "if {0}:"),
        _statement(
            "while your coins < 3:",
            r"(?:repeat )?(?:while|as long as) (.+):",
            "repeat:\n    if not ({0}):\n        stop repeating\n    ...",
        ),
        _statement(
            "repeat until your coins > 3:",
            r"(?:repeat )?until (.+):",
            "repeat:\n    if {0}:\n        stop repeating\n    ...",
        ),
        Rewrite(
            "repeat up to 6 times:",
            r"repeat (?:up to|at most|no more than) (?P<n>\w+) times:",
            turns.repeats_up_to,
            "script",
            "repeat:",
        ),
        _statement("repeat twice:", r"repeat twice:", "repeat 2 times:"),
        _statement(
            "repeat 3 times as throw:", r"repeat (.+) times as (\w+):", "for each number from 1 to ({0}) as {1}:"
        ),
        Rewrite(
            "for each player starting with red:",
            r"for each player(?: in turn)?,? (?:start|beginn)ing (?:with|from|at) (?P<first>.+):",
            card_games.starting_with,
            "script",
            _ITSELF,
        ),
        _statement(
            "each player simultaneously:",
            r"(?:(?:for each|every) player,? )?(?:simultaneously|at the same time|at once):",
            f"for each player as each_one:\n    acting as each_one in secret:\n        {BLOCK}",
        ),
        _statement(
            "if pips is 6: you win", r'((?:if|otherwise|unless|repeat|for each|"\d+")(?: .*?)?): (.+)', "{0}:\n    {1}"
        ),
        _statement(
            "if pips is 6, you win",
            rf"((?:otherwise )?if .+?|otherwise)(?:,? then |, (?={_ACTION}|every player |nobody ))(.+)(?<!:)",
            "{0}:\n    {1}",
        ),
        _statement(
            "you win if pips is 6",
            rf"{_NOT_SAY}(?!otherwise|set )([^(\"]+?) (if|unless) ((?:(?!otherwise).)+)(?<!:)",
            "{1} {2}:\n    {0}",
        ),
        _statement(
            "add 1 to your coins and end the turn",
            rf"{_NOT_SAY}((?:(?!\b(?:where|if)\b).)+?),? (?:and then|and|then) ({_ACTION}.*)(?<!:)",
            "{0}\n{1}",
        ),
        _statement(
            "you may roll again",
            r"you (?:may|can) (?!not )(.+)(?<!:)",
            "choose one:\n    `{0}`:\n        {0}\n    `pass`:\n        do nothing",
        ),
        Rewrite(
            "you may:",
            r"(?:you (?:may|can)|optionally|if you (?:want|wish|like)(?: to)?):",
            turns.may,
            "script",
            _ITSELF,
        ),
        _statement(
            "you must miss a turn", r"(?:then |(<player> )(?:must|also|immediately|now|has to|have to) )(.+)", "{0}{1}"
        ),
        Rewrite(
            "let prize be (3 if pips is 6 otherwise 2 if pips is 5 otherwise 0)",
            r" otherwise (?P<rest>.*)",
            things.chained_if,
            None,
            _ITSELF,
        ),
        Rewrite(
            "let prize be 3 if pips is 6 otherwise 0",
            r"^(let \w+ be|set .+? to|a [\w' ]+? is) ((?:[^()]|\([^()]*\))+? if (?:[^()]|\([^()]*\))+ otherwise .+)",
            "{0} ({1})",
        ),
        Rewrite(
            "do reward(the player with the most coins)",
            r"do (?P<name>\w+) ?\((?P<arguments>.+)\)",
            things.arguments,
            "script",
            _ITSELF,
        ),
    ],
    "Comparing": [
        Rewrite(
            "if there are at least 2 tokens in deck:",
            r"<test>there is <bound>(?P<n>\d+)(?P<more> or (?:more|fewer|less))? (?![^:]* with the same )"
            r"(?P<things>(?:(?!\b(?:and|or|where|as|if)\b)[^():,]|<brackets>)+?(?: where [^:]+(?=:?$))?)"
            r"(?=$|:|\)| (?:and|or|if) )",
            scoring.there_are,
            None,
            "yes",
        ),
        Rewrite("if pips == 6:", r"(?<=\S)(?<!there) (?:==|equals|is equal to|is the same as|is exactly) ", " is "),
        Rewrite("if pips = 6:", r"(\b(?:if|where|expect) .*?) = ", "{0} is "),
        Rewrite("if pips != 6:", r" ?(?:!=|<>|≠|does not equal|is not equal to|is different from) ", " is not "),
        Rewrite(
            "if your coins is at least 2 less than red's coins:",
            r" is at least (\w+) (?:(?:less|fewer|lower) than|behind|below) (?=<phrase>'s |your )",
            " + {0} <= ",
        ),
        Rewrite(
            "if your coins is at least 2 more than red's coins:",
            r" is at least (\w+) (?:(?:more|greater|higher) than|ahead of|above) (?=<phrase>'s |your )",
            " - {0} >= ",
        ),
        Rewrite(
            "if pips is at least 3:",
            r"(?<!there) (?:is (?:at least|(?:greater|more) than or equal to|not? (?:less|fewer) than)"
            r"|=>|(?<!pawn )reaches) ",
            " >= ",
        ),
        Rewrite(
            "if pips is at most 3:", r" (?:is (?:at most|less than or equal to|not? (?:more|greater) than)|=<) ", " <= "
        ),
        Rewrite("if pips is more than 3:", r" is (?:(?:more|greater|higher|bigger|larger) than|over|above) ", " > "),
        Rewrite("if pips is fewer than 3:", r" is (?:(?:less|fewer|lower|smaller) than|under|below) ", " < "),
        Rewrite("if pips is 3 or more:", r" is (?:a )?(\w+) or (?:more|higher|greater|above|over)\b", " >= {0}"),
        Rewrite("if pips is 3 or less:", r" is (?:a )?(\w+) or (?:less|fewer|lower|below|under)\b", " <= {0}"),
        Rewrite(
            "if pips is between 2 and 4:",
            r"<test><subject> is (not )?(?:between|from) (\w+) (?:and|to) (\w+)<end>",
            "{1}({subject} >= {2} and {subject} <= {3})",
        ),
        Rewrite(
            "if pips is odd:",
            r"<test><subject> is (?P<not>not )?(?:a )?(?P<parity>odd|even)(?: number)?<end>",
            things.parity,
        ),
        Rewrite(
            "if pips is a multiple of 3:",
            r"<test><subject> is (not )?(?:a multiple of|divisible by) (\w+)",
            "({subject}) mod {2} is {1}0",
        ),
        Rewrite(
            "if pips is either 1, 2 or 3:",
            r"<test><subject> is (?P<not>not |neither )?(?:either )?(?P<on>on )?"
            r"(?P<values><value>(?:, <value>)*(?:,? n?or <value>)+)<end>",
            things.alternatives,
            None,
            _ITSELF,
        ),
        Rewrite("if either pips is 1 or your coins is 0:", r"<test>(?:either|both) (?=.* (?:or|and) )", ""),
        Rewrite(
            "if every player's coins is 5:",
            r"<test>every (player|opponent)'s (\w+(?:'s \w+)* (?:is(?: not)?|[<>]=?) "
            r"(?:your \w+|\w+)(?:'s \w+)*(?: [-+] \d+)?)(?=$|:|\)| and | or (?!\d))",
            "(there is no {0} where not (its {1}))",
        ),
        Rewrite(
            "if any opponent's coins is 5:",
            r"<test>a (player|opponent)'s (\w+(?:'s \w+)* (?:is(?: not)?|[<>]=?) "
            r"(?:your \w+|\w+)(?:'s \w+)*(?: [-+] \d+)?)(?=$|:|\)| and | or (?!\d))",
            "(there is a {0} where its {1})",
        ),
        Rewrite(
            "if pips is 1 and there is a pawn on track.3 as found:",
            r"((?:otherwise )?if) (?!.*\b(?:or|it|its|where|with)\b)(?!.* as .* as )"
            r"(?!.*\bthe (\w+)\b.* and there is .*\b\2\b)"  # There, `the pawn` could be taken for the one found.
            r"(.+) and (there is (?:a|another) (?:(?! and ).)+ as \w+):",
            "{0} {3} where ({2}):",
            "script",
        ),
        Rewrite(
            "if the top token in deck is an Animal:",
            r"<test><subject> is (?P<not>not )?a (?P<word>\w+)<end>",
            things.is_a_face,
        ),
        Rewrite("if pips is a 6:", r"(?<!there)( is (?:not )?)a (\d+)<end>", "{0}{1}"),
        Rewrite(
            "if the top token in deck is 2 Animal:",
            r"(?:(?<=is )|(?<=is not ))(?:the )?(?P<n>\d+) (?:of )?(?P<word>\w+)<end>",
            things.numbered_card,
            None,
            "{n}",
        ),
        Rewrite(
            "choose a player with the highest coins",
            r"\b(with|has|have) (?:the )?(?:highest|largest|biggest|greatest|most)\b",
            "{0} the most",
        ),
        Rewrite(
            "choose a player with the fewest coins",
            r"\b(with|has|have) (?:the )?(?:lowest|smallest|fewest|least)\b",
            "{0} the least",
        ),
        Rewrite(
            "every player with the second most coins misses a turn",
            r"(?P<players>(?:(?:every|the|a) )?(?:player|opponent)s?) with the second (?:- )?"
            r"(?:(?P<most>most|highest)|least|lowest|fewest) (?P<measure>\w+)",
            scoring.second_place,
            None,
            "{players}",
        ),
        Rewrite(
            "if the count of players with the most coins is 1:",
            r"<test>(the count of [^():,]+? with the (?:most|least) \w+)(?= (?:is|[<>]=?) )",
            "({0})",
        ),
        Rewrite(
            "let taker be the owner of the token in every hand with the most number",
            r"\bthe (?P<attribute>\w+) of (?P<best>the \w+(?: (?:in|on) <phrase>)* with the (?:most|least) \w+)$",
            card_games.attribute_of_best,
        ),
        Rewrite(
            "whoever has the most coins wins",
            r"\b(?:whoever|the player who) has the (most|least)\b",
            "every player with the {0}",
        ),
        Rewrite(
            "if the number of pawns on track.3 is 2:",
            r"\bthe number of (?=(?:your )?(?:\w+ )?\w+s\b(?<!'s)(?!'))",
            "the count of ",
        ),
        Rewrite(
            "let prize be the higher of pips and your coins",
            r"\bthe (?:higher|larger|greater|bigger|maximum) of (<phrase>) (?:and|or) (<phrase>)(?=$|:|\))",
            "({0} but at least {1})",
        ),
        Rewrite(
            "let prize be the lower of pips and your coins",
            r"\bthe (?:lower|smaller|lesser|minimum) of (<phrase>) (?:and|or) (<phrase>)(?=$|:|\))",
            "({0} but at most {1})",
        ),
    ],
    "Rules and variants": [
        Rewrite("when a pawn lands on track.9:", r"when(?:ever)? (?P<event>.+):", turns.named_rule, "top", _ITSELF),
        Rewrite(
            "rule greet at the start of your turn:",
            r"(?:when (?:your|the|every|a player's) turn (?:starts|begins)|when a turn begins"
            r"|at the (?:start|beginning) of (?:a|your|every|the) turn)",
            "when a turn starts",
        ),
        Rewrite(
            "rule tax at the end of your turn:",
            r"(?:when (?:your|the|every|a player's) turn ends|(?:at the end of|after) (?:a|your|every|the) turn)",
            "when a turn ends",
        ),
        Rewrite(
            "rule lucky when you roll a 6:",
            r"(?P<replace>replace )?<rule> when (?:(?:you|a player|the player) (?:roll|spin|throw)s? (?P<what>.+?)"
            r"|the (?:die|dice|spinner) is (?:rolled|spun))(?: if (?P<test>.+))?:",
            turns.when_rolled,
            "top",
            "{replace}{rule} when a turn ends:",
        ),
        Rewrite(
            "rule home when you land on track.9:",
            r"when (?:you|a player|the player) (?:land|stop)s? on",
            things.player_lands,
            None,
            "when a piece lands on",
        ),
        Rewrite(
            "rule caught when the troll lands on a pawn:",
            r"when (?:the|any) (?=[\w ]+ (?:lands|stops|reaches|arrives)\b)",
            "when a ",
        ),
        Rewrite(
            "rule home when your pawn lands on track.9:",
            r"when your (\w+) lands on (.+?)(?: if (.+))?:",
            lambda match, _: (
                f"when a {match[1]} lands on {match[2]} if the {match[1]} is yours"
                f"{f' and ({match[3]})' * bool(match[3])}:"
            ),
            None,
            _ITSELF,
        ),
        Rewrite(
            "rule home when a pawn stops on track.9:",
            r"(when [\w ]+?) (?:stops (?:on|at)|lands (?:in|at)|arrives (?:on|at)) ",
            "{0} lands on ",
        ),
        Rewrite(
            "rule home when a pawn lands on track.9 and your coins > 2:",
            r"^((?:replace )?rule (?:(?! where | if )[^(])+?) and (.+):$",
            "{0} if {1}:",
        ),
        Rewrite(
            "rule half when a pawn reaches or passes 9:",
            r"(when a \w+) (?:reaches|lands on|gets to) or (?:passes|goes past) (?:space |square )?(\d+)(?=:| if )",
            "{0} lands on (a space where its number >= {1})",
        ),
        Rewrite(
            "rule half when a pawn lands on 9 or higher:",
            r"(when a \w+) (?:reaches|lands on|gets to) (?:space |square )?(\d+) "
            r"or (?:higher|more|above|over|beyond|further)(?=:| if )",
            "{0} lands on (a space where its number >= {1})",
        ),
        Rewrite(
            "rule home when a pawn lands on track.9 unless your coins > 2:",
            r"((?:replace )?<rule> when (?:(?! if ).)+?) unless (.+):",
            "{0} if not ({2}):",
            "top",
        ),
        Rewrite(
            "rule bedtime when round 10 ends:",
            r"rule (\w+) (?:when round (\w+) ends|at the end of round (\w+)|after (\w+) rounds):",
            turns.after_rounds,
            "top",
            "rule {0} when a round ends:",
        ),
        Rewrite(
            "rule half when a pawn reaches 9:",
            r"(?P<lead>when .+) (?:reach|reaches|gets? to) (?:space |square )?(?P<n>\d+)(?=:| if )",
            things.reaches,
            None,
            "when a piece lands on track.1",
        ),
        Rewrite(
            "rule rich when your coins > 9:",
            r"(?P<lead>(?:replace )?<rule>) when (?!a turn |a round |the game ends|.* (?:lands|passes|moves to) )"
            r"(?!.* is (?:played|rolled|spun)\b)(?P<test>.* (?:is|has|have|[<>]=?) .*):",
            turns.when_true,
            "top",
            "{lead} when a turn ends:",
        ),
        Rewrite(
            "change die d6: 1 to 8",
            r"change (?:the )?((?:die|spinner|wheel|cards|pieces|counter|players|rule \w+ when)\b.*)",
            "replace {0}",
            "top",
        ),
        Rewrite("change goal to 50", r"(?:change|set) (\w+) (?:to|=) (\w+)", "set {0} to {1}", "top"),
        Rewrite(
            "add rule gift when a turn ends:",
            r"(?:add|new) ((?:rule|counter|pieces|option|die|spinner|pile) .*)",
            lambda match, _: match[1],
            "top",
            _ITSELF,
        ),
        Rewrite(
            "add a ladder from 3 to 20",
            r"(?:add|link)(?: a)? (\w+):? (?:from )?([\w.]+) (?:to|->) ([\w.]+)",
            "link {0}: {1} -> {2}",
            "board",
        ),
        Rewrite(
            "change ladder: 4 -> 9",
            r"(?:change|relink) (?:the )?(?P<route>\w+): (?P<start>[\w.]+) -> (?P<end>[\w.]+)",
            places.relinks,
            "board",
            "link {route}: {start} -> {end}",
        ),
        Rewrite(
            "remove the ladder from 4 to 14",
            r"(?:remove|unlink)(?: the)? (\w+):? (?:from )?([\w.]+) (?:to|->) ([\w.]+)",
            "unlink {0}: {1} -> {2}",
            "board",
        ),
        Rewrite(
            "mark 3 and 7 as apple",
            r"mark (?:spaces? |squares? )?(.+?)(?:,? and ([\w.]+))? (?:as|with) (?:a )?([\w +]+)",
            lambda match, _: f"mark {', '.join(filter(None, match.group(1, 2)))} with {match[3]}",
            "board",
            _ITSELF,
        ),
        Rewrite(
            "mark 3, 7 with well", r"(?:mark .+ with|(?:path|spaces) \w+:) (?P<marks>.+)", things.new_marks, "board"
        ),
    ],
    "Seats": [
        Rewrite(
            "the first player gains 1 coin",
            rf"\b(?:the )?(?P<nth>{'|'.join(things.ORDINALS)}|last|starting|[1-8](?:st|nd|rd|th)) (?:player|seat)\b",
            things.seat,
            None,
            _ITSELF,
        ),
        Rewrite(
            "player 2 misses a turn",
            r"(?<!per )(?<!each )(?<!other )(?<!next )(?<!every )(?<!the )\b(?:player|seat) (\d+)\b",
            "player.{0}",
        ),
        Rewrite(
            "the previous player misses a turn",
            r"\bthe (?:previous player|player before you)\b",
            turns.previous_player,
            stand_in=turns.ON_YOUR_RIGHT,
        ),
        Rewrite("the player on your left misses a turn", r"\bthe player (?:on|to) your left\b", turns.ON_YOUR_LEFT),
        Rewrite("the player on your right misses a turn", r"\bthe player (?:on|to) your right\b", turns.ON_YOUR_RIGHT),
        Rewrite("the player after you misses a turn", r"\bthe player after you\b", "the next player"),
        Rewrite(
            "the player in last place misses a turn",
            r"\bthe (?:leader|(?:leading|trailing) player|player (?:who is )?(?:in (?:the lead|front|"
            r"(?:first|last) place)"
            r"|f[au]rthest (?:ahead|behind|back)))\b",
            things.leader,
            None,
            "the leader",
        ),
        Rewrite(
            "if you are in last place:",
            r"<test><who> is (?P<not>not )?"
            r"(?:in (?:the lead|(?:first|last) place)|f[au]rthest (?:ahead|behind|back))<end>",
            places.in_place,
            None,
            "yes",
        ),
        Rewrite(
            "every player except red misses a turn",
            r"\bevery player (?:except(?: for)?|but|apart from|other than) (you|the \w+ player|\w+(?:\.\d+)?)",
            "(every player where it is not {0})",
        ),
        Rewrite(
            "the youngest player misses a turn",
            r"\bthe (?:youngest|oldest|eldest)(?: player| child)?\b",
            things.by_age,
            None,
            "player.1",
        ),
        Rewrite(
            "the current player misses a turn",
            r"\b(?:(?:the (?:current |active )?|that )player(?:'s|\b(?! (?:with|where|who|from|on|in|to)\b"
            r"|\.))|they\b|their\b)",
            things.acting_player,
        ),
        Rewrite("move their pawn to track.0", r"\btheir\b", things.their_own),
        Rewrite("move that pawn to track.0", r"\b(?:that|this) (?!many\b|is\b)(?=\w)", "the "),
    ],
    "Things by their plain names": [
        Rewrite(
            "choose a token of that sort in deck",
            r"\b(?P<noun>\w+) of the (?:chosen )?(?P<kind>\w+)\b(?!')",
            card_games.of_a_kind,
        ),
        Rewrite(
            "move every token in deck except Animal tokens to your hand",
            r"(?P<cards>\bevery (?:(?!where |every )[\w']+ )*?\w+(?: (?:in|on) <phrase>)?),? "
            r"(?:except(?: for)?|apart from|other than) (?:the )?(?P<word>\w+)(?: (?!to\b|out\b|under\b|face)\w+)?"
            r"(?=$|:| (?:to|out|under|faceup|facedown)\b)",
            card_games.excepting,
            None,
            "{cards}",
        ),
        Rewrite(
            "choose a square",
            r"\b(?P<lead>(?:a|the|your|its|every|another|\d+|'s) (?:\w+ )??)"
            r"(?P<noun>(?:square|field|cell|spot|piece|token|marker|pawn)s?)\b(?! \d)",
            things.general_noun,
        ),
        Rewrite(
            "rule sore when a pawn lands on an apple or a pear:",
            r"\bon (?P<list>(?:a|the) \w+(?: space)?(?:(?:,| or|, or) (?:a |the )?\w+(?: space)?)+)(?=:| if | and )",
            places.either_mark,
            None,
            "on a space",
        ),
        Rewrite(
            "if your pawn is on the start:",
            r"(?:(?<=is )|(?<=is not ))(?:on|at) (?:the )?start(?: space)?<end>",
            places.the_start,
        ),
        Rewrite(
            "choose a pawn from the apple",
            r"(?:(?<=\bmove a )|(?<=\bsend a )|(?<=\bchoose a )|\b(?=\w+ in ))"
            r"(?P<noun>\w+) (?:in|from) (?P<whose>your|the) (?P<mark>\w+)(?=$|:| (?:to|and|or|as) )",
            places.in_marked_space,
            None,
            "{noun} on {whose} {mark}",
        ),
        Rewrite(
            "if your pawn is in your apple:",
            r"\b(?P<small>to|(?:(?<=\bis )|(?<=\bis not ))[io]n) (?P<whose>your|(?:its |the )?(?:\w+'s ?)+?) "
            r"(?P<mark>\w+)(?=$|:| (?:and|or|without) )",
            places.owned_space,
        ),
        Rewrite(
            "move the pawn furthest behind forward 3",
            r"\bthe (?P<noun>\w+) (?:that is |which is )?f[au]rthest (?P<way>ahead|forward|behind|back)\b",
            places.furthest_piece,
            None,
            "the {noun}",
        ),
        Rewrite(
            "if the pawn is red's:",
            r"<test>(<phrase>) (?:is( not)? (<phrase>)'s|belongs to (<phrase>))<end>",
            lambda match, _: f"{owned(match[1], 'owner')} is{match[2] or ''} {match[3] or match[4]}",
            stand_in=_ITSELF,
        ),
        Rewrite("if the board is empty:", r"<test>the board is empty<end>", "(there is no occupied space)"),
        Rewrite("if the board is full:", r"<test>the board is full<end>", "(there is no unoccupied space)"),
        Rewrite(
            "rule sore when a pawn lands on 13 or 17:",
            r"lands on (?:spaces |squares )?(?P<list>(?:space |square )?[\w.]+(?:(?:,| or|, or) (?:space "
            r"|square )?[\w.]+)+)(?=:| if )",
            things.several_spaces,
            None,
            _ITSELF,
        ),
        Rewrite(
            "rule step when a pawn lands on an even space:",
            r"\ba (odd|even)(?: -)?(?: numbered)? (?:space|number)\b(?=:| if )",
            "(a numbered space where its number is {0})",
        ),
        Rewrite(
            "rule ten when a pawn lands on a multiple of 10:",
            r"(?<=lands on )a multiple of (\w+)",
            "(a space where its number > 0 and its number mod {0} is 0)",
        ),
        Rewrite(
            "rule sore when a pawn lands on 13:",
            r"(?:(?P<lead>\bon |^(?:\S+ ){0,4}?(?:move|go|send|jump|advance|return|put)e?s? (?:"
            r"(?! from ).)*?\b(?<!\d )to )"
            r"|\b(?=(?:space|square) \d))(?:(?P<noun>space|square) )?(?P<n>\d+)<end>",
            things.numbered_space,
            None,
            "{lead}track.{n}",
        ),
        Rewrite(
            "rule ouch when a pawn lands on an apple:",
            r"(?P<lead>\b(?:lands on|on|to|choose|pick|there is) )(?P<article>a |the |no |your )?(?P<word>\w+)"
            r"(?=$|:|\)| (?:and|or|if|without|at random|on|where)\b)",
            things.bare_mark,
        ),
        Rewrite(
            "choose an empty space",
            r"\b(?:empty|free|vacant)(?= (?:\w+ )?spaces?\b| (?P<noun>\w+))|(?<=space is )(?:empty|free)\b",
            things.empty_space,
        ),
        Rewrite(
            "choose a space next to the troll",
            r"\b(?:next to|adjacent to|beside) (?P<thing><phrase>)(?=$|:|\)| (?:at|as|where|and|or|if|with)\b)",
            things.next_to,
            None,
            "on {thing}",
        ),
        Rewrite("if you are on track.3:", r"<test><who> is (?P<rest>(?:not )?on )", things.player_is_on),
        Rewrite("if your position > 10:", r"(?P<whose>\byour(?: \w+'s)?|\bits|\w+'s) position\b", things.position),
        Rewrite(
            "if you are behind red:",
            r"<test><who> is (?P<way>ahead of|in front of|behind) (?P<other><phrase>)<end>",
            things.ahead_of,
            None,
            "yes",
        ),
    ],
    "Rolling": [
        Rewrite(
            "if you roll the 6:",
            r"<test>(you (?:roll|rolled|spin|spun)) the (?!same\b|die\b|dice\b|spinner\b)(\w+)<end>",
            "{0} a {1}",
        ),
        Rewrite(
            "if a cube shows 6:",
            r"<test>(?P<count>a|any|no|every|the|(?:at least |at most |exactly )?\d+(?: or more)?) (?P<noun>\w+) "
            r"shows? (?:a )?(?P<side>\w+)<end>",
            card_games.dice_show,
            None,
            "yes",
        ),
        Rewrite(
            "add the total of the remaining cubes to your coins",
            r"\bthe (?:total|sum) of (?P<dice>(?:the |every )?(?:\w+ )??(?P<noun>\w+))"
            r"(?=$|:|\)| (?:is|to|from|[-+*/<>]))",
            card_games.total_of_dice,
        ),
        Rewrite(
            "if both dice are the same:",
            r"<test>(?:both|the(?: 2)?) dice (?:is (?:the same|equal)|match|show the same(?: number)?)<end>",
            "you rolled doubles",
        ),
        Rewrite(
            "if you rolled a 6:",
            r"<test>(?:you (?:have )?(?:roll|rolled|spin|spun|throw|threw)|the (?:die|dice|spinner) "
            r"(?:shows?|lands on)) "
            r"(?P<what>(?:a total of )?<value>(?: \d+| number| than \w+)?(?:(?:,| or) <value>(?=$|:|,| or "
            r"| and ))*)<end>",
            turns.rolled,
            None,
            "yes",
        ),
        Rewrite(
            "add the roll to your coins",
            r"(?<!roll )(?<!spin )(?<!reroll )\b(?:(?:the|your) (?:number rolled|(?:die |dice )?roll|result)"
            r"|that many)\b",
            turns.the_roll,
            None,
            "0",
        ),
        Rewrite("rule six when a turn ends if pips is 6:", r"\b[^\W\d]\w*\b", turns.remembered),
        _statement("reroll", r"(?:you )?re(?: - )?(?:roll|spin)<die>", turns.reroll),
        _statement(
            "roll again",
            r"<you>(?:get to |gets to )?(?:roll|spin|throw)s?<die> (?:again|once more)"
            r"|(?:you )?(?:get|take) (?:another|a extra) (?:roll|spin|throw)",
            turns.rolls_again,
        ),
        _statement(
            "roll again as pips",
            r"(?:re)?(roll|spin) again as (.+)",
            lambda match, context: context.latest_roll and f"{match[1]} {context.latest_roll[1]} again as {match[2]}",
        ),
        Rewrite(
            "roll two dice as left and right",
            r"roll (?P<n>\d) (?P<die>\w+) as (?P<names>\w+(?:(?:,| and|, and) \w+)+)",
            turns.rolls_several,
            "script",
            "do nothing",
        ),
        _statement(
            "roll the die as bonus",
            r"(?:you )?(?P<verb>roll|spin)(?: (?:the |a )?(?P<die>(?!as\b)\w+))?(?: as (?P<names>.+))?",
            turns.roll_the_die,
        ),
    ],
    "Turns": [
        _statement(
            "take another turn",
            r"<you>(?:(?:take|get|gain|have|ha|play|earn)s? (?:another|a extra|a free|a bonus|1 (?:more"
            r"|extra)) (?:turn|go)"
            r"|(?:go|goe|play|move)s? again|(?:go|goe)s? next)",
            turns.plays_next,
        ),
        _statement(
            "roll again after moving",
            r"(?:you )?(?:roll|spin|go) again (?:after (?:moving|your move|you move)|afterwards?)",
            "you play next",
        ),
        _statement(
            "miss one more turn",
            r"(<you>(?:miss|misse|skip|lose)s?) (?:another|(\w+) (?:more|extra)) (turns?)",
            lambda match, _: f"{match[1]} {match[3] or 1} {match[4]}",
        ),
        _statement(
            "skip your next turn",
            r"<you>(?:miss|misse|skip|lose|wait|sit out|sits out)s? (?P<whose>(?:your|their|its|his|her"
            r"|the) )?(?P<next>next )?"
            r"(?:(?P<n>\w+|\(.*\)) )??(?:turns?|go)",
            turns.misses,
        ),
        _statement(
            "red and blue miss a turn",
            r"(?P<players><player>(?:, <player>)* and <player>) (?:both |all |each )?"
            r"(?P<action>(?:miss|skip|gain|get|draw|start) .+)",
            together.act,
        ),
        _statement("skip the next player", r"skip (?P<who>the next player)(?:'s turn)?", turns.misses),
        _statement("red goes first", r"<who> (?:(?:go|goe|play|start)s? first|starts?|begins?)", turns.goes_first),
        _statement(
            "your turn ends",
            r"(?:your|the) turn (?:ends|is over)|(?:you )?end (?:your )?turn|you end the turn",
            "end the turn",
        ),
        _statement(
            "reverse direction",
            r"reverse(?: the)?(?: turn| play)?(?: order| direction)?(?: of play)?",
            "reverse the order of play",
        ),
    ],
    "Endings": [
        _statement(
            "you win the game", r"(<player> (?:win|lose)s?)(?: the game| immediately| at once| together)+", "{0}"
        ),
        _statement(
            "everybody loses",
            r"(?:(?:every player|we|you all|we all|the players) loses?|the game is lost)(, because .*)?",
            "nobody wins{0}",
        ),
        _statement(
            "we all win",
            r"(?:(?:every player|we|you all|we all|the players) win|the game is won)(, because .*)?",
            "every player wins{0}",
        ),
        Rewrite(
            "red and blue win",
            r"(?P<players><player>(?:, <player>)* and <player>) (?:both |all )?wins?(?P<reason>, because .*)?",
            together.win,
            "script",
            "do nothing",
        ),
        _statement("it is a tie", r"(?:it|the game) (?:is|ends in) (?:a (?:draw|tie)|tied)", "the game is drawn"),
        _statement("you lose", r"<who> loses?", turns.loses_game),
        _statement(
            "you are eliminated",
            r"(<player>) (?:is (?:eliminated|(?:knocked )?out of the game|knocked out)|drops? out)",
            "{0} is out",
        ),
        Rewrite("teams: red and green, blue and yellow", r"teams:? (?P<teams>.+)", turns.teams, "top", _ITSELF),
        _statement("your team wins", r"(?P<whose>your|its|.+'s) team wins?", turns.team_wins),
        Rewrite("you win", r"(?P<who>.+) wins?(?:, because .*)?", turns.wins_for_team, "script"),
    ],
    "Moving": [
        Rewrite(
            "move your pawn ahead 2",
            r"(?<!going )(?<!route )(?<!against )(?<!or )(?<!either )(?<!is )\b(?:ahead|forwards|onwards?)\b"
            r"(?! of| for|:)",
            "forward",
        ),
        Rewrite("move your pawn backwards 2", r"(?<!going )(?<!or )(?<!either )(?<!route )\bbackwards?\b(?!:)", "back"),
        _statement(
            "the troll is sent back 2 spaces",
            r"<thing> (?:is|gets?) (?:sent|moved|pushed|bumped|knocked) (.+)",
            "move {thing} {1}",
        ),
        Rewrite(
            "move the other pawn to track.0",
            r"^(?P<verb>move|send|push|bump|knock|take|swap .+ with|if|.+ (?:to|from)) (?:the other"
            r"|the opponent's|the other player's) (?P<noun>\w+)(?P<rest>.*)",
            moving.landed_on,
        ),
        _statement(
            "move one of your pawns to track.9",
            r"move 1 of (?P<whose>your|<player>'s) (?P<noun>\w+) (?P<rest>.+)",
            places.one_of,
        ),
        _statement(
            "go back to start", r"(?:<send> <thing>|<you><go>)(?: all the way)?(?: back)? <start>", moving.move_to_start
        ),
        _statement(
            "go to the next apple space",
            r"(?:<send> <thing>|<you><go>)(?: <way>)? to the (?P<which>next|nearest|closest|previous|last) "
            r"(?P<sort>(?!space\b)\w+(?: (?!space\b|without\b)\w+)?)(?: space)?<quietly>",
            moving.move_to_next,
        ),
        _statement(
            "move forward pips, bouncing back from the end",
            r"(?:move|go)(?: <thing>)?? forward (?:by )?<n><spaces>,? bouncing(?: back)?(?: (?:from|off|at) the end)?",
            places.bounces,
        ),
        _statement(
            "move the troll forward 1 space",
            r"(?:<you><go>|<send> <thing>) <way> (?:by )?<n><spaces><quietly>",
            moving.move_by,
        ),
        _statement(
            "move 3 spaces back",
            r"(?:<send> <thing>|<you><go>) (?:by )?(?:a extra (?=\d))?<n><spaces>(?: (?:going )?<way>)<quietly>",
            moving.move_by,
        ),
        _statement(
            "advance 2 spaces",
            r"(?:(?:move|advance) <thing>|<you>(?:move|advance|go|goe)s?) (?:by )?(?:a extra |another )?"
            r"(?P<n>\d+|<phrase>(?= (?:more |extra )?(?:space|square|step))|(?<=by )<phrase>)<spaces>"
            r"(?P<way>)<quietly>",
            moving.move_by,
        ),
        Rewrite(
            "choose a space from your pawn going forward or ladder by 1",
            r"\bgoing (?P<ways>(?P<first>\w+)(?:, \w+)* or (?P<last>\w+))\b(?!')",
            together.either_way,
            None,
            "going either {ways}",
        ),
        _statement(
            "swap places with an opponent",
            r"<you>(?:swap|switch|switche|trade|change|exchange)s? (?:<thing>'s )?(?:places?|positions?"
            r"|spaces) with (?P<other>.+)",
            moving.swap_places,
        ),
        _statement(
            "swap your pawn and red's pawn", r"(?:swap|switch|exchange) (?!.* with )(.+) and (.+)", "swap {0} with {1}"
        ),
        _statement(
            "go to track.9",
            r"(?:<you><go>|<send> <thing>)(?: back| forward| up| down| straight| directly)* (?:on)?to "
            r"(?!to )(?P<place>.+)",
            moving.move_to,
        ),
        _statement(
            "put the troll on track.9",
            r"(?:put|place|move) <thing> (?:back )?(?:on|in|into|at) ((?:(?! to | under ).)+)",
            "move {thing} to {1}",
        ),
        _statement(
            "red starts on track.9", r"<who> (?:start|begin)s? (?:on|at) (?P<place>.+)", "{who} goes to {place}"
        ),
        _statement(
            "remove the troll from the game",
            r"(?:remove|take) (.+) (?:from|out of) (?:the game|play)",
            "take {0} out of play",
        ),
        _statement("remove the troll from the board", r"remove (.+) from the board", "take {0} off the board"),
    ],
    "Having, gaining and paying": [
        Rewrite(
            "choose a player with the most points",
            r"(?:(?<=with the most )|(?<=with the least ))\w+(?=$|:|\)| wins?| as )",
            having.measure,
        ),
        Rewrite(
            "if you have more coins than red:",
            r"<test><who> (?:has|have) (?P<more>more|fewer|less) (?P<unit>\w+) than (?P<other><phrase>)<end>",
            having.has_more,
            None,
            "yes",
        ),
        Rewrite(
            "if you have collected at least 3 coins:", r"\b(has|have) (?:found|collected|got|earned|gathered) ", "{0} "
        ),
        Rewrite(
            "if at least 2 of your pawns are on apple spaces:",
            r"<test>(?P<count>(?:at least |at most |exactly )?\d+(?: or more)?) of your "
            r"(?P<noun>\w+) is on (?P<place>\w+ spaces|<phrase>)<end>",
            places.so_many_on,
            None,
            "yes",
        ),
        Rewrite(
            "if you have at least 3 coins:",
            r"<test><who> (?P<verb>(?:do(?:es)? not )?(?:has|have|holds?)) <bound>"
            r"(?P<n>the most|the least|\w+)(?P<more> or (?:more|fewer|less))? (?P<unit>\w+(?: (?!left|in "
            r"|on |of |or |and )\w+)??)(?P<of> of the \w+)?(?: left)?"
            r"(?P<more_after> or (?:more|fewer|less))?(?: (?:in|on) <holder>|(?P<place> on <phrase>))?<end>",
            having.has,
            None,
            "yes",
        ),
        _statement(
            "red starts with 2 coins",
            r"<who> (?:start|begin)s?(?: the game)? with <n><unit>(?: in <holder>)?",
            having.starts_with,
        ),
        _statement(
            "steal 2 coins from an opponent",
            r"<you>(?:steal|take|get|collect)s? <count><unit> (?:at random )?from (?P<other><player>)",
            having.steals,
        ),
        _statement(
            "give 2 from your coins to red",
            r"(give|pay|pass) (\d+|half|all) (?:from|of) your (\w+) (to .+)",
            "{0} {1} {2} {3}",
        ),
        _statement(
            "pay 2 coins to the next player",
            r"<you>(?P<verb>pay|give|pass|passe|hand)s? <count><unit> (?:to|into) (?P<other><player>)",
            having.pays,
        ),
        _statement(
            "give red 2 coins", r"((?:<player> )??(?:pay|give)s?) (<player>) ((?:\d+|a) \w+(?: \w+)?)", "{0} {2} to {1}"
        ),
        _statement(
            "gain 5 points for every 2 tokens in your hand",
            r"<you>(?P<verb>gain|get|earn|score|lose|pay)s? <n> (?P<unit>\w+) (?:for (?:each|every)|per) "
            r"(?:(?P<pair>pair of )|(?:set of )?(?P<size>\d+) (?=(?:\w+ )*?\w+s\b))?(?P<things>.+)",
            scoring.for_each_thing,
        ),
        _statement(
            "the players with the most coins split 6 points",
            r"(?P<players>(?:(?:the|every) )?(?:player|opponent)s?(?: with the .+?)?|<brackets>) (?:split|share)s? "
            r"(?P<minus>- ?)?<n> (?P<unit>\w+)(?: evenly| equally)?",
            scoring.split,
        ),
        _statement(
            "add 2 to the coins of every player with the least coins",
            r"(?P<change>add .+ to|subtract .+ from) the (?P<counter>\w+) of "
            r"(?P<players>every (?:player|opponent) (?:with the|where) .+|\(every (?:player|opponent) .+\))",
            scoring.changes_each,
        ),
        _statement("draw 2 tokens", r"<you>draws? <n><unit>", having.draws),
        _statement(
            "you gain 2 coins",
            r"<you>(?:gain|get|take|earn|collect|receive|win|score|draw)s? <n><unit>"
            r"(?: from (?P<source><phrase>))?",
            having.gains,
        ),
        _statement(
            "you lose 2 coins",
            r"<you>(?:lose|pay|spend|drop|spill|return|put back|puts back)s? <count><unit>(?: from <holder>)?",
            having.loses,
        ),
        _statement(
            "discard every token in deck",
            r"(?:you )?discard (?!.* from )(?P<cards>(?:every |the |your |\().+)",
            card_games.discards_described,
        ),
        _statement("discard a token", r"<you>discards? <count><unit>(?: from <holder>)?", having.loses),
        _statement(
            "add 1 to your coins, up to 5",
            r"add (\w+) to (<phrase>),? (?:up to|to) (?:a maximum of |at most )?(\w+)",
            "if {1} < {2}:\n    set {1} to {1} + {0} but at most {2}",
        ),
        _statement(
            "add 2 coins to your coins",
            r"(?P<verb>add|subtract) (?P<n>\d+|a) (?P<unit>\w+) (?P<rest>(?:to|from) .+)",
            having.bare_counter,
        ),
        _statement(
            "take 2 from your coins",
            r"(?:take|remove|deduct)(?: away)? (\d+(?: \w+)?) from (your \w+)",
            "subtract {0} from {1}",
        ),
        _statement(
            "increase your coins by 2", r"(?:increase|raise) (.+) by (.+)|(.+) \+= (.+)", "add {1}{3} to {0}{2}"
        ),
        _statement(
            "reduce your coins by 2",
            r"(?:decrease|reduce|lower) (.+) by (.+)|(.+) -= (.+)",
            "subtract {1}{3} from {0}{2}",
        ),
        _statement(
            "let prize be half of your coins, rounded up",
            r"(let \w+ be|set <phrase> to) half (?:of )?(<phrase>)(?:,? rounded (?:down|(up)))?",
            lambda match, _: f"{match[1]} ({match[2]}{' + 1' * bool(match[3])}) / 2",
        ),
        _statement("double your coins", r"double (<phrase>)", "set {0} to {0} * 2"),
        _statement("halve your coins", r"halve (<phrase>)", "set {0} to {0} / 2"),
        _statement("reset your coins", r"reset (<phrase>)(?: to 0)?|empty (your \w+)", "set {0}{1} to 0"),
        _statement("let prize = 2", r"let (\w+) = (.+)", "let {0} be {1}"),
        _statement("your coins = 2", r"(?:set )?(<phrase>) (?:=|becomes) (.+)", _sets),
    ],
    "Cards": [
        _statement("deal 2 more tokens to red", r"deal (\d+) (?:more|extra) (.+)", "deal {0} {1}"),
        _statement(
            "deal 5 tokens to red",
            r"deal (?P<n>\w+|\(.*\))(?: (?P<unit>(?!from |to )\w+(?: (?!from |to )\w+)?))?"
            r"(?: from (?P<source>.+?))? to (?P<to>.+?)(?: each)?",
            having.deals,
        ),
        _statement("deal red 5 tokens", r"deal (<player>) (\d+ \w+)", "deal {1} to {0}"),
        Rewrite("turn every token face up", r"\bface (?:- )?(up|down)\b", "face{0}"),
        _statement(
            "flip every token faceup", r"flip (.+ face(?:up|down))|turn (face(?:up|down)) (.+)", "turn {0}{2} {1}"
        ),
        _statement(
            "turn every token faceup where it is Animal",
            r"(turn|take) (.+) (faceup|facedown|out of play|off the board) (where .+)",
            "{0} {1} {3} {2}",
        ),
        _statement(
            "swap hands with an opponent",
            r"<you>(?:swap|switch|trade|exchange)s? (?:your |their )?(?P<pile>\w+) (?:with|for) "
            r"(?P<other>.+)",
            having.swaps_piles,
        ),
        _statement(
            "pass every hand to the left",
            r"(?:pass (?:every |the |all )?|every player passes their )(?P<pile>\w+) (?:to the |to their )?"
            r"(?P<side>left|right)",
            card_games.passes_round,
        ),
        _statement(
            "everybody shows their tokens",
            r"<who> (?:show|reveal)s? (?:all )?(?:their|your) (?P<unit>\w+)",
            showing.show_their,
        ),
        _statement(
            "show 4 random tokens to red",
            r"(?:show|reveal) (?P<n>\d+|a) random (?P<unit>\w+)(?P<where> (?:in|on) <phrase>)?(?P<to> to <player>)?",
            showing.show_at_random,
        ),
        _statement(
            "reveal your hand",
            r"(?:you )?reveal (?P<cards>.+?)(?P<to>(?<!next)(?<!adjacent) to <player>)?",
            showing.reveals,
        ),
        _statement("look at red's hand", r"(?:you )?(?:look|peek) at (?P<cards>.+)", showing.looks_at),
        _statement(
            "pick a random token in your hand", r"(?:pick|choose) a random (.+?)( as \w+)?", "pick a {0} at random{1}"
        ),
        _statement(
            "move 2 random tokens from your hand to deck",
            r"(?:move|put|return) (\d+) random (\w+)s (?:from|in) (<phrase>) (?:back )?(?:to|into) (<phrase>)",
            "repeat {0} times:\n    if there is a {1} in {2}:\n        pick a {1} in {2} at random as random_one\n"
            "        move random_one to {3}",
        ),
        _statement("choose a token in your hand at random", r"choose (.+ at random.*)", "pick {0}"),
        _statement(
            "choose a token from your hand",
            r"((?:choose|pick) (?:(?! going ).)+?) from ((?:your|<phrase>'s) \w+(?: at random)?(?: as \w+)?)",
            "{0} in {1}",
        ),
    ],
}

ROWS = [row for rows in TABLE.values() for row in rows]


def plain_text(row: Rewrite, match: Match, context: Context, provisional: bool) -> str | None:
    """What a row puts in place of its match."""
    plain = row.stand_in if provisional and callable(row.plain) and row.stand_in != _ITSELF else row.plain
    if callable(plain):
        return plain(match, context)
    return plain and plain.format(*match.groups(""), **match.groupdict("")).rstrip(" " if row.place else "")
