"""Helpers for tests that drive the table in a browser."""

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
LIT = ".lit[tabindex]:not(.picked, .other)"


def settled(page, *states):
    """Wait until the page is in one of some states, by default those in which it wants something, and give that."""
    wanted = list(states or ("asking", "over", "passing", "curtain"))
    script = "wanted => wanted.includes(document.body.dataset.state) && document.body.dataset.state"
    return page.wait_for_function(script, arg=wanted, polling=20).json_value()


def click_something(page, luck):
    """With the mouse, a lit thing if there is one, else a button. A set is tapped together and confirmed."""
    if page.locator(".confirm").count():
        while page.locator(LIT).count() and (page.locator(".confirm").is_disabled() or luck.random() < 0.5):
            page.locator(LIT).nth(luck.randrange(page.locator(LIT).count())).click()
        page.click(".confirm")
        return
    script = """([lit, share]) => {
        const things = document.querySelectorAll(document.querySelector(lit) ? lit : ".choice");
        const thing = things[Math.floor(share * things.length)];
        thing.scrollIntoView({ block: "nearest" });
        const { x, y, width, height } = thing.getBoundingClientRect();
        return [x + width / 2, y + height / 2];
    }"""
    page.mouse.click(*page.evaluate(script, [LIT, luck.random()]))


def first_link(server):
    return next(iter(server.links.values()))


def pieces_on(page):
    script = "all => all.flatMap(({ dataset }) => Array(+dataset.count).fill(+dataset.piece.split('@')[1]))"
    return sorted(page.eval_on_selector_all("[data-piece]", script))


def pieces_in(state):
    return sorted(piece.space for piece in state.view().pieces if piece.space is not None for _ in range(piece.copies))
