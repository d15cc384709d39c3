"""UN/CEFACT Cross Industry Invoice. Where a step has two names, the second is that of ZUGFeRD 1."""

from collections.abc import Iterator

from ledgerhand.invoices.einvoice.statement import (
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

_RATE = "RateApplicablePercent|ApplicablePercent"


def read_cii(root: Node) -> Iterator[Statement]:
    head = root.one("ExchangedDocument|HeaderExchangedDocument")
    trade = root.one("SupplyChainTradeTransaction|SpecifiedSupplyChainTradeTransaction")
    parties = trade.one("ApplicableHeaderTradeAgreement|ApplicableSupplyChainTradeAgreement")
    settlement = trade.one("ApplicableHeaderTradeSettlement|ApplicableSupplyChainTradeSettlement")
    sums = settlement.one("SpecifiedTradeSettlementHeaderMonetarySummation|SpecifiedTradeSettlementMonetarySummation")
    seller = parties.one("SellerTradeParty")
    tax_ids = seller.all("SpecifiedTaxRegistration/ID")
    currency = settlement.text("InvoiceCurrencyCode") or sums.one("GrandTotalAmount").attribute("currencyID")
    taxes = settlement.all("ApplicableTradeTax")
    yield Statement(
        head.text("TypeCode"),
        {
            "number": head.text("ID"),
            "date": head.day("IssueDateTime/DateTimeString|DateTime", "IssueDateTime"),
            "due_date": settlement.day("SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString|DateTime"),
            "supplier": seller.text("Name", "SpecifiedLegalOrganization/TradingBusinessName"),
            "supplier_vat_id": next((one.text() for one in tax_ids if one.attribute("schemeID") in ("VA", "VAT")), ""),
            "customer": parties.text("BuyerTradeParty/Name"),
            "order_number": parties.text("BuyerOrderReferencedDocument/IssuerAssignedID|ID"),
            "payment_reference": settlement.text("PaymentReference"),
            "iban": first_iban(
                settlement.all("SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID")
            ),
            "currency": currency,
            "net": sums.number("TaxBasisTotalAmount"),
            "tax": next(iter(in_currency(sums.all("TaxTotalAmount"), currency)), None),
            "total": sums.number("GrandTotalAmount"),
            "rounding": sums.number("RoundingAmount"),
            "amount_due": sums.number("DuePayableAmount"),
        },
        [*map(_line, trade.all("IncludedSupplyChainTradeLineItem")), *_adjustments(settlement)],
        [tax_part(tax.number(_RATE), tax.number("BasisAmount"), tax.number("CalculatedAmount")) for tax in taxes],
        root.faults,
        reverse_charge=any(tax.text("CategoryCode") == REVERSE_CHARGE for tax in taxes),
        corrects=settlement.text("InvoiceReferencedDocument/IssuerAssignedID"),
    )


def _line(item: Node) -> Line | None:
    if item.text("AssociatedDocumentLineDocument/LineStatusReasonCode") in ("GROUP", "INFORMATION"):
        return None  # its amount is counted in other lines
    settlement = item.one("SpecifiedLineTradeSettlement|SpecifiedSupplyChainTradeSettlement")
    price = item.one("SpecifiedLineTradeAgreement|SpecifiedSupplyChainTradeAgreement/NetPriceProductTradePrice")
    sums = settlement.one("SpecifiedTradeSettlementLineMonetarySummation|SpecifiedTradeSettlementMonetarySummation")
    return line(
        item.text("SpecifiedTradeProduct/Name|Description"),
        sums.number("LineTotalAmount"),
        settlement.number(f"ApplicableTradeTax/{_RATE}"),
        item.number("SpecifiedLineTradeDelivery|SpecifiedSupplyChainTradeDelivery/BilledQuantity"),
        price.number("ChargeAmount"),
        price.number("BasisQuantity"),
    )


def _adjustments(settlement: Node) -> Iterator[Line | None]:
    for one in settlement.all("SpecifiedTradeAllowanceCharge"):
        rate = one.number(f"CategoryTradeTax/{_RATE}")
        yield adjustment(one.text("Reason"), one.number("ActualAmount"), rate, one.text("ChargeIndicator/Indicator"))
    for one in settlement.all("SpecifiedLogisticsServiceCharge"):
        yield line(one.text("Description"), one.number("AppliedAmount"), one.number(f"AppliedTradeTax/{_RATE}"))
