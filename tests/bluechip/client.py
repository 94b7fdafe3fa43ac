"""A Blue Chip client that shares no code with the harness, and exits on any line that is not in the strict form.

Usage: client.py HOST PORT SEAT TEAM [QUIRK[=VALUE] ...]. It opens 1NT with 15 points and otherwise passes, and
plays its highest legal card, so that its choices can be told from the default ones.
"""

import os
import re
import socket
import sys
import time

SEATS = ["North", "East", "South", "West"]
RANKS = "23456789TJQKA"
SUIT = r"(-|[AKQJT2-9](?: [AKQJT2-9])*)\."
TIMES = r"this board  \d\d:\d\d,  total  \d+:\d\d:\d\d\."


class Client:
    def __init__(self, host, port, seat, team, *quirks):
        self.quirks = dict(quirk.partition("=")[::2] for quirk in quirks)
        self.seat, self.team, self.board = seat, team, 0
        time.sleep(float(self.quirks.get("start-delay", 0)))
        self.socket = socket.create_connection((host, int(port)))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.file = self.socket.makefile("rb")

    def send(self, line):
        if self.quirks.get("omit") and self.quirks["omit"] in line:
            del self.quirks["omit"]
            return
        if "shouts" in self.quirks:
            line = re.sub("North|East|South|West|passes", lambda found: found[0].upper(), line).replace("for ", "for  ")
        if "chatter" in self.quirks:
            line = f"Feasability 1\r\n\r\nClient x\r\nBook y\r\nCC z\r\n{line}"
        data = (line + ("\n" if "lf" in self.quirks else "\r\n")).encode(self.quirks.get("encoding", "utf-8"))
        for piece in [data[:5], data[5:-1], data[-1:]] if "pieces" in self.quirks else [data]:
            self.socket.sendall(piece)
        time.sleep(float(self.quirks.get("line-delay", 0)))

    def expect(self, pattern, asking=None):
        if asking:
            if "asks-first" in self.quirks and self.has_mail():
                sys.exit("was told before it asked")
            self.send(f"{self.seat} ready {asking}")
        line = self.file.readline().decode("ascii")
        return re.fullmatch(pattern + "\r\n", line) or sys.exit(f"expected {pattern}, not {line!r}")

    def has_mail(self):
        time.sleep(0.002)
        self.socket.setblocking(False)
        mail = self.file.peek()
        self.socket.setblocking(True)
        return mail

    def run(self):
        asked = "ANYPL" if "anypl" in self.quirks else self.seat
        self.send(f'Connecting "{self.team}" as {asked} using protocol version {self.quirks.get("version", 18)}')
        self.seat = self.expect(rf'(North|East|South|West) \("{re.escape(self.team)}"\) seated')[1]
        self.me = SEATS.index(self.seat)
        assert self.expect('Teams : N/S : "([^"]+)" E/W : "([^"]+)"', "for teams")[1 + self.me % 2] == self.team
        self.send(f"{self.seat} ready to start")
        while self.expect("(Start of board|End of session)")[1] != "End of session":
            self.deal()
            if "no-timing" not in self.quirks:
                self.expect(f"Timing - N/S : {TIMES}  E/W : {TIMES}")
        print("The session ended well")

    def cards(self, owner, asking):
        suits = self.expect(f"{owner}'s cards : S {SUIT} H {SUIT} D {SUIT} C {SUIT}", asking).groups()
        ranks = [suit.strip("-").split() for suit in suits]
        assert all(each == sorted(each, key=RANKS.index, reverse=True) for each in ranks)
        cards = [rank + suit for suit, each in zip("SHDC", ranks, strict=True) for rank in each]
        assert len(cards) == 13
        return cards

    def deal(self):
        found = self.expect(r"Board number (\d+)\. Dealer (\w+)\. (Neither|N/S|E/W|Both) vulnerable\.", "for deal")
        self.board, turn = int(found[1]), SEATS.index(found[2])
        hand = self.cards(self.seat, "for cards")
        self.misbehave("cards")
        calls = []
        while len(calls) < 4 or any(call != "passes" for _, call in calls[-3:]):
            if turn == self.me:
                points = sum(max(0, RANKS.index(card[0]) - 8) for card in hand)
                call = "bids 1NT" if points >= 15 and all(call == "passes" for _, call in calls) else "passes"
                self.send(self.misbehave("call") or f"{self.seat} {call}{self.quirks.get('after-call', '')}")
            else:
                alert = r"(?: Alert\. [!-~][ -~]*)?" if "alerts" in self.quirks and (turn - self.me) % 2 else ""
                pattern = f"{SEATS[turn]} (passes|doubles|redoubles|bids [1-7](?:[CDHS]|NT)){alert}"
                call = self.expect(pattern, f"for {SEATS[turn]}'s bid")[1]
            calls.append((turn, call))
            turn = (turn + 1) % 4
        bids = [(seat, call[6:]) for seat, call in calls if call.startswith("bids")]
        if bids and "bids-only" not in self.quirks:
            side, strain = bids[-1][0] % 2, bids[-1][1]
            self.play(hand, next(seat for seat, named in bids if (seat % 2, named) == (side, strain)), strain)

    def play(self, hand, declarer, trump):
        dummy, turn = (declarer + 2) % 4, (declarer + 1) % 4
        hands = {self.me: hand}
        for number in range(1, 14):
            trick = []
            for _ in range(4):
                if (declarer if turn == dummy else turn) == self.me:
                    if not trick:
                        self.expect(f"{'Dummy' if turn == dummy else self.seat} to lead")
                    card = self.choose(hands[turn], trick, turn, dummy)
                else:
                    whose = "dummy" if turn == dummy and "compass-dummy" not in self.quirks else SEATS[turn]
                    asking = f"for {whose}'s card to trick {number}"
                    card = self.expect(f"{SEATS[turn]} plays ([AKQJT2-9][CDHS])", asking)[1]
                trick.append(card)
                if number == len(trick) == 1 and self.me != dummy:
                    hands[dummy] = self.cards("Dummy", "for dummy")
                turn = (turn + 1) % 4
            best = max(trick, key=lambda card: (card[1] == trump, card[1] == trick[0][1], RANKS.index(card[0])))
            turn = (turn + trick.index(best)) % 4

    def choose(self, hand, trick, turn, dummy):
        legal = [card for card in hand if trick and card[1] == trick[0][1]] or hand
        if self.is_due("revoke") and legal != hand:
            legal = [card for card in hand if card not in legal]
        card = max(legal, key=lambda card: RANKS.index(card[0]))
        hand.remove(card)
        spelt = card[::-1] if "suit-first" in self.quirks else card.lower() if "shouts" in self.quirks else card
        spelt = spelt.replace("T", "10") if "ten" in self.quirks else spelt
        owner = "Dummy" if turn == dummy and "says-dummy" in self.quirks else SEATS[turn]
        self.send(self.misbehave("card") or f"{owner} plays {spelt}{self.quirks.get('after-card', '')}")
        return card

    def is_due(self, quirk):
        return quirk in self.quirks and self.board == int(self.quirks.get("board", 1))

    def misbehave(self, moment):
        """With `cards=`, `call=` or `card=`: exits, stalls, or gives a line to send in place of the right one."""
        what = self.quirks[moment] if self.is_due(moment) else ""
        if what == "exit":
            os._exit(3)
        if what.startswith("sleep"):
            return time.sleep(float(what[5:]))
        if what and moment == "cards":
            self.send(what)
        return what


if __name__ == "__main__":
    print("Client started")
    Client(*sys.argv[1:]).run()
