"""How made-up invoices word things. Alternatives are separated by "|"."""

KEYS = """title credit number date due delivered order customer_no buyer seller description quantity price amount
subtotal discount shipping net tax total deposit to_pay terms thanks"""
_WORDING = {
    "en": """Invoice|INVOICE|Tax Invoice|VAT INVOICE; Credit Note|CREDIT MEMO;
    Invoice number|Invoice No.|Invoice #|Inv. No|Document no.|No.;
    Invoice date|Date|Date of issue|Issued|Tax date; Due date|Payment due|Pay by|Due;
    Delivery date|Shipped on|Service date;
    Your order|PO number|Order no.; Customer no.|Account|Client ID; Bill to|Invoice to|Customer|Sold to;
    From|Supplier|Seller;
    Description|Item|Details; Qty|Quantity|Units; Unit price|Price|Rate; Amount|Line total|Total;
    Subtotal|Sub-total|Goods;
    Discount|Less discount; Shipping|Carriage|Delivery;
    Net total|Total excl. VAT|Net amount|Total before tax|Taxable amount;
    VAT|VAT @|Tax|Sales tax; Total|Grand total|Invoice total|Total incl. VAT|Total due|Amount payable;
    Deposit paid|Paid to date|Payments;
    Balance due|Amount due|Left to pay; Payment within {} days|Terms: Net {};
    Thank you for your business.|Registered in England. E&OE.""",
    "fr": """Facture|FACTURE; Avoir|AVOIR; Facture n°|N° de facture|Numéro|N°;
    Date|Date de facture|Date d'émission|Émise le;
    Échéance|Date d'échéance|À régler avant le; Date de livraison|Livré le; Votre commande|N° de commande;
    Code client|N° client;
    Facturé à|Client|Adresse de facturation; Émetteur|Fournisseur; Désignation|Libellé; Qté|Quantité;
    P.U. HT|Prix unitaire;
    Montant HT|Total HT|Montant; Sous-total|Total brut HT; Remise; Frais de port; Total HT|Net HT|Montant H.T.;
    TVA|T.V.A.|TVA à;
    Total TTC|Montant TTC|Total T.T.C.|Net à payer; Acompte versé|Déjà réglé; Reste à payer|Solde dû;
    Paiement sous {} jours;
    Pénalités de retard : 3 fois le taux légal. Indemnité de recouvrement : 40,00 €.|Merci de votre confiance.""",
    "de": """Rechnung|RECHNUNG; Gutschrift|Stornorechnung; Rechnungsnummer|Rechnungs-Nr.|Rechnung Nr.|Beleg-Nr.|Re.-Nr.;
    Rechnungsdatum|Datum|Belegdatum; Fällig am|Zahlbar bis|Fälligkeit; Lieferdatum|Leistungsdatum;
    Ihre Bestellung|Auftragsnummer;
    Kundennummer|Kd.-Nr.; Rechnungsempfänger|Kunde|An; Lieferant|Absender; Bezeichnung|Beschreibung|Leistung;
    Menge|Anzahl;
    Einzelpreis|E-Preis; Gesamt|Betrag|Gesamtpreis; Zwischensumme|Warenwert; Rabatt|abzgl. Nachlass;
    Versandkosten|Fracht;
    Nettobetrag|Summe netto|Gesamt netto; MwSt.|zzgl. USt.|Umsatzsteuer;
    Gesamtbetrag|Rechnungsbetrag|Summe brutto|Endbetrag;
    Anzahlung|Bereits bezahlt; Restbetrag|Noch zu zahlen; Zahlbar innerhalb von {} Tagen ohne Abzug.;
    Vielen Dank für Ihren Auftrag.""",
    "nl": """Factuur|FACTUUR; Creditnota|Creditfactuur; Factuurnummer|Factuurnr.|Nummer; Factuurdatum|Datum;
    Vervaldatum|Te betalen voor;
    Leverdatum; Ordernummer|Uw order; Klantnummer|Debiteurnummer; Factuuradres|Aan|Klant; Leverancier; Omschrijving;
    Aantal;
    Prijs|Stukprijs; Bedrag|Totaal; Subtotaal; Korting; Verzendkosten; Totaal excl. btw|Bedrag excl. BTW; Btw|BTW;
    Totaal|Totaal incl. btw|Factuurbedrag|Totaal te betalen; Aanbetaling|Reeds betaald; Nog te betalen;
    Betaling binnen {} dagen;
    Bedankt voor uw bestelling.""",
    "es": """Factura|FACTURA; Nota de crédito|Factura de abono; Nº de factura|Número de factura|Factura n.º|Núm.;
    Fecha|Fecha de emisión|Fecha factura;
    Vencimiento|Fecha de vencimiento; Fecha de entrega; Pedido|Nº de pedido; Código de cliente; Cliente|Facturar a;
    Emisor|Proveedor;
    Concepto|Descripción; Cantidad|Uds.; Precio|Precio unitario; Importe|Total; Subtotal|Suma; Descuento;
    Gastos de envío|Portes;
    Base imponible|Total sin IVA; IVA|I.V.A.|Cuota IVA; Total|Total factura|Total a pagar|Importe total;
    Anticipo|Pagado;
    Pendiente de pago; Plazo de pago: {} días; Gracias por su confianza.""",
    "it": """Fattura|FATTURA; Nota di credito; Fattura n.|Numero|Numero documento|N. fattura;
    Data|Data fattura|Data documento; Scadenza|Data scadenza;
    Data consegna; Ordine n.|Vs. ordine; Codice cliente; Spett.le|Cliente|Destinatario; Fornitore|Mittente;
    Descrizione; Q.tà|Quantità;
    Prezzo|Prezzo unitario; Importo|Totale; Totale merce|Subtotale; Sconto; Spese di trasporto;
    Imponibile|Totale imponibile; IVA|Imposta;
    Totale documento|Totale fattura|Totale; Acconto; Netto a pagare|Da pagare; Pagamento a {} giorni;
    Grazie per averci scelto.""",
    "pt": """Fatura|FATURA|Factura; Nota de crédito; Fatura n.º|N.º da fatura|Número; Data|Data de emissão;
    Vencimento|Data de vencimento;
    Data de entrega; Encomenda|Requisição; N.º de cliente; Cliente|Exmo.(s) Sr.(s); Fornecedor|Emitente;
    Descrição|Designação; Qtd.|Quantidade;
    Preço unitário|Preço; Valor|Total; Subtotal; Desconto; Portes; Total sem IVA|Base tributável|Incidência; IVA;
    Total|Total a pagar|Total do documento; Adiantamento; Valor em dívida; Prazo de pagamento: {} dias;
    Obrigado pela preferência.""",
    "pl": """Faktura|Faktura VAT|FAKTURA; Nota kredytowa; Nr faktury|Faktura nr|Numer; Data wystawienia;
    Termin płatności|Termin zapłaty;
    Data sprzedaży|Data dostawy; Nr zamówienia; Nr klienta; Nabywca; Sprzedawca; Nazwa towaru lub usługi|Opis; Ilość;
    Cena netto|Cena;
    Wartość netto|Wartość; Suma pozycji; Rabat; Wysyłka; Razem netto|Wartość netto; VAT|Kwota VAT|Podatek VAT;
    Razem brutto|Do zapłaty|Wartość brutto;
    Zapłacono|Zaliczka; Pozostało do zapłaty; Płatność w ciągu {} dni; Dziękujemy za zakupy.""",
}
WORDING = {
    language: dict(
        zip(KEYS.split(), ([word.strip() for word in part.split("|")] for part in text.split(";")), strict=True)
    )
    for language, text in _WORDING.items()
}
# Locale, currency, tax rates, legal forms, an address with {} for the house number, and the start of an IBAN.
COUNTRIES = (
    ("en_GB", "GBP", "20 5", "Ltd|Limited|LLP|", "{} Mill Road|Leeds LS2 7EW", "GB"),
    ("en_US", "USD", "7 8.25", "Inc.|LLC|Corp.|", "{} Lake Avenue|Madison, WI 53703", ""),
    ("en_IE", "EUR", "23 13.5", "Ltd|", "{} Quay Street|Galway|Ireland", "IE"),
    ("en_AU", "AUD", "10", "Pty Ltd", "{} Creek Street|Geelong VIC 3220", ""),
    ("fr_FR", "EUR", "20 5.5", "SARL|SAS|", "{} rue des Lilas|44000 Nantes", "FR"),
    ("de_DE", "EUR", "19 7", "GmbH|AG|GmbH & Co. KG|", "Lindenstraße {}|34117 Kassel", "DE"),
    ("de_CH", "CHF", "8.1 2.6", "AG|GmbH", "Seeweg {}|6003 Luzern", "CH"),
    ("nl_NL", "EUR", "21 9", "B.V.|V.O.F.|", "Molenstraat {}|8011 AB Zwolle", "NL"),
    ("es_ES", "EUR", "21 10", "S.L.|S.A.|", "Calle Olmo {}|47001 Valladolid", "ES"),
    ("it_IT", "EUR", "22 10", "S.r.l.|S.p.A.|", "Via dei Pini {}|43121 Parma", "IT"),
    ("pt_PT", "EUR", "23 6", "Lda.|S.A.", "Rua das Flores {}|3000-101 Coimbra", "PT"),
    ("pl_PL", "PLN", "23 8", "Sp. z o.o.|S.A.", "ul. Lipowa {}|20-020 Lublin", "PL"),
)
STEMS = """
    Alder Basalt Cirrus Dunlin Ember Fjord Gannet Halcyon Isobar Juniper Kelvin Lumen Marram Nimbus Osprey
    Pumice Quarto Rowan Sorrel Tundra Umber Vellum Willow Xenon Yarrow Zephyr
""".split()
TRADES = [
    "Logistik",
    "Print",
    "Textil",
    "Metal",
    "Digital",
    "Foods",
    "Energia",
    "Studio",
    "Motors",
    "Optics",
    "Marine",
    "Labs",
]
GOODS = (
    "Toner TK-580", "Paper A4 80g", "Cable CAT6 5m", "Hosting 12/2026", "Pallet 120x80", "Filter set", "Lamp LED 9W",
    "Consulting", "Coffee beans 1kg", "Tax software licence", "Total care plan", "Net curtain 2.40 m", "Screws M6 x 40",
)  # fmt: skip
