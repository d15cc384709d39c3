"""Italy's FatturaPA, ordinary and simplified. One file may hold a batch of invoices from one supplier."""

from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Decimal

from ledgerhand.invoices.einvoice.statement import CREDIT_NOTE, Statement, first_iban, line, tax_part
from ledgerhand.invoices.einvoice.tree import Node
from ledgerhand.invoices.model import Doubt, Line, TaxPart

_CREDIT_NOTES = ("TD04", "TD08")
# What the buyer sends to the tax office about a purchase that has an invoice of its own, or about its own goods.
_SELF_ISSUED = ("TD16", "TD17", "TD18", "TD19", "TD20", "TD21", "TD22", "TD23", "TD27", "TD28", "TD29")


def read_fatturapa(root: Node) -> Iterator[Statement]:
    head = root.one("FatturaElettronicaHeader")
    for body in root.all("FatturaElettronicaBody"):
        earlier_faults = len(root.faults)
        statement = _statement(head, body)
        statement.faults = root.faults[earlier_faults:]
        yield statement


def _statement(head: Node, body: Node) -> Statement:
    general = body.one("DatiGenerali/DatiGeneraliDocumento")
    kind = general.text("TipoDocumento")
    seller = _party(head.one("CedentePrestatore"))
    payments = body.all("DatiPagamento/DettaglioPagamento")
    summaries = body.all("DatiBeniServizi/DatiRiepilogo")
    if summaries:
        lines = [
            *map(_line, body.all("DatiBeniServizi/DettaglioLinee")),
            *map(_fund, general.all("DatiCassaPrevidenziale")),
        ]
        taxes = [
            tax_part(one.number("AliquotaIVA"), one.number("ImponibileImporto"), one.number("Imposta"))
            for one in summaries
        ]
    else:
        items = body.all("DatiBeniServizi")
        taxes = [_simplified(item) for item in items]
        lines = [
            line(one.text("Descrizione"), part.base, part.rate) if part else None
            for one, part in zip(items, taxes, strict=True)
        ]
    net, tax = _sum(p.base if p else None for p in taxes), _sum(p.tax if p else None for p in taxes)
    total, rounding = general.number("ImportoTotaleDocumento"), general.number("Arrotondamento")
    if net is not None and tax is not None:
        if total is None:
            total = net + tax + (rounding or 0)
        elif (stamp := general.number("DatiBollo/ImportoBollo")) and total == net + tax + (rounding or 0) + stamp:
            net += stamp  # stamp duty that is passed on without a line of its own
            lines.append(line("Bollo", stamp, Decimal(0)))
            taxes.append(TaxPart(Decimal(0), stamp, Decimal(0)))
    self_issued = Doubt(f"It is of type {kind}, which the buyer issues for tax. The purchase may be booked already.")
    return Statement(
        CREDIT_NOTE if kind in _CREDIT_NOTES else "",
        {
            "number": general.text("Numero"),
            "date": general.day("Data"),
            "due_date": payments[0].day("DataScadenzaPagamento") if payments else None,
            "supplier": _name(seller),
            "supplier_vat_id": seller.text("IdFiscaleIVA/IdPaese") + seller.text("IdFiscaleIVA/IdCodice"),
            "customer": _name(_party(head.one("CessionarioCommittente"))),
            "order_number": body.text("DatiGenerali/DatiOrdineAcquisto/IdDocumento"),
            "payment_reference": body.text("DatiPagamento/DettaglioPagamento/CodicePagamento"),
            "iban": first_iban(body.all("DatiPagamento/DettaglioPagamento/IBAN")),
            "currency": general.text("Divisa"),
            "net": net,
            "tax": tax,
            "total": total,
            "rounding": rounding,
            "withholding": _sum(one.number() for one in general.all("DatiRitenuta/ImportoRitenuta")),
            "amount_due": _sum(one.number("ImportoPagamento") for one in payments),
        },
        lines,
        taxes,
        [],
        reverse_charge=any(one.text("Natura").startswith("N6") for one in summaries),
        doubts=[self_issued] if kind in _SELF_ISSUED else [],
    )


def _party(party: Node) -> Node:
    return next(iter(party.all("DatiAnagrafici|AltriDatiIdentificativi")), party)


def _name(party: Node) -> str:
    name = next(iter(party.all("Anagrafica")), party)
    return name.text("Denominazione") or f"{name.text('Nome')} {name.text('Cognome')}".strip()


def _sum(amounts: Iterable[Decimal | None]) -> Decimal | None:
    known = [amount for amount in amounts if amount is not None]
    return sum(known, Decimal(0)) if known else None


def _line(item: Node) -> Line | None:
    amount, rate = item.number("PrezzoTotale"), item.number("AliquotaIVA")
    return line(item.text("Descrizione"), amount, rate, item.number("Quantita"), item.number("PrezzoUnitario"))


def _fund(fund: Node) -> Line | None:
    """A professional's pension contribution, which is charged on top of the fee."""
    return line("Cassa previdenziale", fund.number("ImportoContributoCassa"), fund.number("AliquotaIVA"))


def _simplified(item: Node) -> TaxPart | None:
    """Its amount includes the tax, of which it states the amount, the rate or both."""
    gross, tax, rate = item.number("Importo"), item.number("DatiIVA/Imposta"), item.number("DatiIVA/Aliquota")
    if gross is None:
        return None
    if tax is None:
        rate = abs(rate or Decimal(0))
        tax = (gross * rate / (100 + rate)).quantize(Decimal("0.01"), ROUND_HALF_UP)
    elif rate is None:
        rate = Decimal(round(100 * tax / (gross - tax)) if gross != tax else 0)
    return TaxPart(rate, gross - tax, tax)
