from playwright.sync_api import expect

BOUNCE = 400  # Just past the time in which the page takes a repeated answer for a slip.


def button(page, name):
    return page.get_by_role("button", name=name).filter(visible=True)


def click(page, name):
    link = page.get_by_role("link", name=name, exact=True)
    page.get_by_role("button", name=name, exact=True).or_(link).first.click()


def start(page):
    button(page, "Start").click()
    expect(page.locator("#place")).to_contain_text("1 of")
    return page


def pair_on(page):
    return tuple(sorted(page.locator("#pair bdi").all_inner_texts()))


def finish(page):
    page.wait_for_timeout(BOUNCE)
    button(page, "Finish").click()
    expect(page.locator("#code")).to_be_visible()
    return page.locator("#code").inner_text()


def fits(page, *, across_only=False):
    width, height = page.evaluate(
        "(r => [r.scrollWidth, r.scrollHeight])(document.documentElement)"
    )
    size = page.viewport_size
    return width <= size["width"] and (across_only or height <= size["height"])
