"""What a ledger's column can be for."""

from collections.abc import Mapping

ROLES: Mapping[str, str] = {
    "date": "Invoice date",
    "supplier": "Supplier",
    "customer": "Customer",
    "number": "Invoice number",
    "net": "Net",
    "tax": "Tax",
    "total": "Total",
    "currency": "Currency",
    "due_date": "Due date",
    "description": "Description",
    "account": "Account",
    "category": "Category",
    "cost_centre": "Cost centre",
    "tax_code": "Tax code",
    "tax_rate": "Tax rate",
    "expense": "The amount, where this column is its category",
    "debit": "Debit",
    "credit": "Credit",
    "quantity": "Quantity",
    "unit_price": "Unit price",
    "exchange_rate": "Exchange rate",
    "kind": "Invoice or credit note",
    "supplier_vat_id": "Supplier's VAT number",
    "iban": "IBAN",
    "order_number": "Order number",
    "payment_reference": "Payment reference",
    "usual": "As on this supplier's earlier rows",
    "sequence": "Running number",
    "balance": "Running balance",
    "booked_on": "Day of booking",
    "source": "Link to the document",
}
AMOUNTS = ("total", "net", "tax")
MONEY = (*AMOUNTS, "debit", "credit", "expense", "unit_price")
DATES = ("date", "due_date", "booked_on")
CODES = ("account", "category", "cost_centre", "tax_code")
PARTIES = ("supplier", "customer")
