"""A formula as people type it, turned into what the file must hold so that Excel does not "repair" it."""

import re

from ledgerhand.errors import Refused
from ledgerhand.workbook.formulas.tokens import Call, Name, Reference, TableReference, Text, Token, joined, tokens

LONGEST = 8192
_DEEPEST = 64
# Functions that are newer than the file format.
_FUTURE = frozenset(
    """
    ACOT ACOTH AGGREGATE ANCHORARRAY ARABIC ARRAYTOTEXT BASE BETA.DIST BETA.INV BINOM.DIST BINOM.DIST.RANGE
    BINOM.INV BITAND BITLSHIFT BITOR BITRSHIFT BITXOR BYCOL BYROW CEILING.MATH CEILING.PRECISE CHISQ.DIST
    CHISQ.DIST.RT CHISQ.INV CHISQ.INV.RT CHISQ.TEST CHOOSECOLS CHOOSEROWS COMBINA CONCAT CONFIDENCE.NORM
    CONFIDENCE.T COT COTH COVARIANCE.P COVARIANCE.S CSC CSCH DAYS DECIMAL DROP ENCODEURL ERF.PRECISE ERFC.PRECISE
    EXPAND EXPON.DIST F.DIST F.DIST.RT F.INV F.INV.RT F.TEST FILTERXML FLOOR.MATH FLOOR.PRECISE FORECAST.ETS
    FORECAST.ETS.CONFINT FORECAST.ETS.SEASONALITY FORECAST.ETS.STAT FORECAST.LINEAR FORMULATEXT GAMMA GAMMA.DIST
    GAMMA.INV GAMMALN.PRECISE GAUSS GROUPBY HSTACK HYPGEOM.DIST IFNA IFS IMAGE IMCOSH IMCOT IMCSC IMCSCH IMSEC
    IMSECH IMSINH IMTAN ISFORMULA ISOMITTED ISOWEEKNUM LAMBDA LET LOGNORM.DIST LOGNORM.INV MAKEARRAY MAP MAXIFS
    MINIFS MODE.MULT MODE.SNGL MUNIT NEGBINOM.DIST NORM.DIST NORM.INV NORM.S.DIST NORM.S.INV NUMBERVALUE PDURATION
    PERCENTILE.EXC PERCENTILE.INC PERCENTOF PERCENTRANK.EXC PERCENTRANK.INC PERMUTATIONA PHI PIVOTBY POISSON.DIST
    QUARTILE.EXC QUARTILE.INC RANDARRAY RANK.AVG RANK.EQ REDUCE REGEXEXTRACT REGEXREPLACE REGEXTEST RRI SCAN SEC
    SECH SEQUENCE SHEET SHEETS SINGLE SKEW.P SORTBY STDEV.P STDEV.S STOCKHISTORY SWITCH T.DIST T.DIST.2T T.DIST.RT
    T.INV T.INV.2T T.TEST TAKE TEXTAFTER TEXTBEFORE TEXTJOIN TEXTSPLIT TOCOL TOROW TRIMRANGE UNICHAR UNICODE UNIQUE
    VALUETOTEXT VAR.P VAR.S VSTACK WEBSERVICE WEIBULL.DIST WRAPCOLS WRAPROWS XLOOKUP XMATCH XOR Z.TEST
    """.split()
)
_OF_WORKSHEETS = frozenset(("FILTER", "SORT"))
_SPILLING = _OF_WORKSHEETS | set(
    """
    BYCOL BYROW CHOOSECOLS CHOOSEROWS DROP EXPAND GROUPBY HSTACK MAKEARRAY MAP PIVOTBY RANDARRAY SCAN SEQUENCE
    SORTBY TAKE TEXTSPLIT TOCOL TOROW TRANSPOSE UNIQUE VSTACK WRAPCOLS WRAPROWS ANCHORARRAY
    """.split()
)
# These reach outside the workbook when it is opened.
_OUTWARD = frozenset(("WEBSERVICE", "IMAGE", "CALL", "REGISTER", "REGISTER.ID", "RTD", "EXEC", "STOCKHISTORY"))
_STRAY = re.compile(r"[^-+*/^&=<>%(){},;:#\s0-9.Ee]")
_MISPLACED = re.compile(r"[-+*/^&=<>]\s*([*/^&%),]|$)|(^|[(,])\s*[*/^&=<>%]|;(?![^{]*\})|\)\s*v|v\s*\(\)|vv")


def for_the_file(typed: str, table: str | None) -> str:
    """`table` is the one that the formula's cell lies in."""
    pieces = list(tokens(typed.strip().removeprefix("=")))
    if fault := _fault(pieces):
        raise Refused(f"The formula ={typed[:200]} cannot be written: {fault}.")
    local = _parameters(pieces)
    spelled: list[Token] = []
    for piece in pieces:
        if isinstance(piece, str) and piece.startswith("#") and spelled and isinstance(spelled[-1], Reference):
            spelled[-1:] = [f"_xlfn.ANCHORARRAY({spelled[-1]})", piece[1:]]
        else:
            spelled.append(_spelled(piece, local, table))
    return joined(spelled)


def spills(formula: str) -> bool:
    """Whether Excel must treat it as a dynamic array, as it would if it were typed."""
    return any(isinstance(piece, Call) and piece.function in _SPILLING for piece in tokens(formula))


def _fault(pieces: list[Token]) -> str | None:
    if not pieces or len(joined(pieces)) > LONGEST:
        return f"a formula has from 1 to {LONGEST:,} characters"
    called = [piece.function for piece in pieces if isinstance(piece, Call)]
    handed_on = [piece.name.upper().partition("_XLETA.")[2] for piece in pieces if isinstance(piece, Name)]
    if outward := [function for function in (*called, *handed_on) if function in _OUTWARD]:
        return f"{outward[0]} reaches outside the workbook"
    if any(not isinstance(piece, str | Text) and re.search(r"[\[\\/]", piece.prefix) for piece in pieces):
        return "it refers to another workbook"
    if stray := _STRAY.search("".join(piece for piece in pieces if isinstance(piece, str))):
        return f"{stray[0]} has no meaning there"
    outline = "".join(piece if isinstance(piece, str) else "(" if isinstance(piece, Call) else "v" for piece in pieces)
    depth = 0
    for letter in outline:
        depth += (letter == "(") - (letter == ")")
        if not 0 <= depth <= _DEEPEST:
            break
    if depth or outline.count("{") != outline.count("}"):
        return f"its brackets do not match, or are nested more than {_DEEPEST} deep"
    if _MISPLACED.search(outline):
        return "an operator lacks a value, or arguments are not separated by commas"
    return None


def _parameters(pieces: list[Token]) -> set[str]:
    """The names that LET and LAMBDA bring in."""
    found = set()
    calls: list[tuple[str, int]] = []  # each open bracket, and which argument it is at
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        if isinstance(piece, Call):
            calls.append((piece.function, 0))
        elif isinstance(piece, Name) and calls and str(following).lstrip().startswith(","):
            function, position = calls[-1]
            if function == "LAMBDA" or (function == "LET" and position % 2 == 0):
                found.add(piece.name.lower())
        for letter in piece if isinstance(piece, str) else "":
            if letter in "({":
                calls.append(("", 0))
            elif letter in ")}":
                calls.pop()
            elif letter == "," and calls:
                calls[-1] = calls[-1][0], calls[-1][1] + 1
    return {name for name in found if not name.startswith("_xlpm.")}


def _spelled(piece: Token, local: set[str], table: str | None) -> Token:
    if isinstance(piece, Name | Call) and piece.name.lower() in local:
        return piece._replace(name=f"_xlpm.{piece.name}")
    if isinstance(piece, Call) and not piece.name.lower().startswith("_xl"):
        name = piece.function
        return piece._replace(name="_xlfn._xlws." * (name in _OF_WORKSHEETS) + "_xlfn." * (name in _FUTURE) + name)
    if isinstance(piece, TableReference):
        if not (piece.table or table):
            raise Refused(f"{piece.columns} names no table, and the formula's cell is not in one.")
        columns = piece.columns
        if columns.startswith("[@"):
            named = columns[2:-1]
            columns = f"[[#This Row],{named if named.startswith('[') else f'[{named}]'}]" if named else "[#This Row]"
        return TableReference(piece.prefix, piece.table or table or "", columns)
    return piece
