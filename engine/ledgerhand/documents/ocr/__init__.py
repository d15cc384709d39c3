"""OCR with the PP-OCR models that come in the rapidocr package."""
