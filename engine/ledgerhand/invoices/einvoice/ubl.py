"""OASIS Universal Business Language 2, as in Peppol and XRechnung."""

from collections.abc import Iterator
from decimal import Decimal

from ledgerhand.invoices.einvoice.statement import (
    CREDIT_NOTE,
    REVERSE_CHARGE,
    Statement,
    adjustment,
    first_iban,
    in_currency,
    line,
    tax_part,
)
from ledgerhand.invoices.einvoice.tree import Node
from ledgerhand.invoices.model import Line

_NAME = "PartyLegalEntity/RegistrationName", "PartyName/Name", "PartyTaxScheme/RegistrationName"


def read_ubl(root: Node) -> Iterator[Statement]:
    if not root.all("LegalMonetaryTotal|RequestedMonetaryTotal|AccountingSupplierParty"):
        return  # many other formats call their root Invoice too
    sums = root.one("LegalMonetaryTotal|RequestedMonetaryTotal")
    seller = root.one("AccountingSupplierParty/Party")
    currency = root.text("DocumentCurrencyCode") or sums.one("PayableAmount").attribute("currencyID")
    tax_totals = [total for total in root.all("TaxTotal") if in_currency(total.all("TaxAmount"), currency)]
    # The total may be stated a second time without its parts, as the tax in the accounting currency.
    tax_totals = [total for total in tax_totals if total.all("TaxSubtotal")] or tax_totals[:1]
    parts = [part for total in tax_totals for part in total.all("TaxSubtotal")]
    net, tax = _net(root, sums), _sum(tax_totals, currency)
    yield Statement(
        CREDIT_NOTE if root.name.endswith("CreditNote") else root.text("InvoiceTypeCode"),
        {
            "number": root.text("ID"),
            "date": root.day("IssueDate"),
            "due_date": root.day("DueDate", "PaymentMeans|PaymentTerms/PaymentDueDate"),
            "supplier": seller.text(*_NAME),
            "supplier_vat_id": _vat_id(seller),
            "customer": root.one("AccountingCustomerParty/Party").text(*_NAME),
            "order_number": root.text("OrderReference/ID"),
            "payment_reference": root.text("PaymentMeans/PaymentID"),
            "iban": first_iban(root.all("PaymentMeans/PayeeFinancialAccount/ID")),
            "currency": currency,
            "net": net,
            "tax": tax,
            "total": _total(sums),
            "rounding": sums.number("PayableRoundingAmount"),
            "withholding": _sum(root.all("WithholdingTaxTotal"), currency),
            "amount_due": sums.number("PayableAmount"),
        },
        [
            *map(_line, root.all("InvoiceLine|CreditNoteLine|DebitNoteLine")),
            *map(_adjustment, root.all("AllowanceCharge")),
        ],
        [
            tax_part(one.number("TaxCategory/Percent", "Percent"), one.number("TaxableAmount"), one.number("TaxAmount"))
            for one in parts
        ],
        root.faults,
        reverse_charge=any(part.text("TaxCategory/ID") in (REVERSE_CHARGE, "ReverseCharge") for part in parts),
        corrects=root.text("BillingReference/InvoiceDocumentReference/ID"),
    )


def _sum(tax_totals: list[Node], currency: str) -> Decimal | None:
    amounts = in_currency([total.one("TaxAmount") for total in tax_totals], currency)
    return sum(amounts, Decimal(0)) if amounts else None


def _net(root: Node, sums: Node) -> Decimal | None:
    # Denmark's OIOUBL 2 puts the tax into TaxExclusiveAmount.
    if sums.text("TaxExclusiveAmount") and not root.text("CustomizationID").startswith("OIOUBL-2"):
        return sums.number("TaxExclusiveAmount")
    if (lines := sums.number("LineExtensionAmount")) is None:
        return None
    return lines + (sums.number("ChargeTotalAmount") or 0) - (sums.number("AllowanceTotalAmount") or 0)


def _total(sums: Node) -> Decimal | None:
    if sums.text("TaxInclusiveAmount"):
        return sums.number("TaxInclusiveAmount")
    payable = sums.number("PayableAmount")
    return None if payable is None else payable + (sums.number("PrepaidAmount") or 0)


def _vat_id(party: Node) -> str:
    schemes = party.all("PartyTaxScheme")
    return next((one.text("CompanyID") for one in schemes if one.text("TaxScheme/ID").upper() in ("VAT", "63", "")), "")


def _line(item: Node) -> Line | None:
    return line(
        item.text("Item/Name|Description"),
        item.number("LineExtensionAmount"),
        item.number("Item/ClassifiedTaxCategory/Percent", "TaxTotal/TaxSubtotal/TaxCategory/Percent"),
        item.number("InvoicedQuantity|CreditedQuantity|DebitedQuantity"),
        item.number("Price/PriceAmount"),
        item.number("Price/BaseQuantity"),
    )


def _adjustment(one: Node) -> Line | None:
    rate = one.number("TaxCategory/Percent")
    return adjustment(one.text("AllowanceChargeReason"), one.number("Amount"), rate, one.text("ChargeIndicator"))
