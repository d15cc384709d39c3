"""Helpers that tests of every layer use."""


class ScriptedUI:
    """Gives the answers in order, then declines, and records everything."""

    def __init__(self, *answers):
        self.answers = list(answers)
        self.events = []
        self.questions = []

    def emit(self, event):
        self.events.append(event)

    def ask(self, question):
        self.questions.append(question)
        answer = self.answers.pop(0) if self.answers else None
        return answer(question) if callable(answer) else answer


class Agreeing(ScriptedUI):
    """Says yes to everything."""

    def ask(self, question):
        self.questions.append(question)
        return True
