package mocks

import (
	"fmt"
	"html"
	"net/url"
	"strings"
)

var thanks = map[string]string{
	"cart": "It is in your cart.", "buy": "Your order has been placed.", "pay": "Payment received.", "login": "You are signed in.",
	"vote": "Your vote was counted.", "reply": "Your reply was posted.", "send": "The message was sent.", "delete": "The message was deleted.",
	"export": "The report is on its way.", "book": "Your room is booked.", "seat": "The seat is yours.",
}

var products = []struct {
	name, category string
	price          int
}{
	{"Steel kettle", "Kitchen", 39}, {"Glass teapot", "Kitchen", 18}, {"Bread knife", "Kitchen", 27}, {"Travel kettle", "Kitchen", 22},
	{"Desk lamp", "Office", 45}, {"Paper tray", "Office", 16}, {"Ink pen", "Office", 9}, {"Floor lamp", "Office", 120},
}

var revenue = map[string]string{"North": "$12,400", "South": "$8,150", "West": "$21,900"}

const seatMap = `<canvas width="400" height="100" aria-label="Seat map"></canvas><script>
const canvas = document.querySelector('canvas'), pen = canvas.getContext('2d');
for (let i = 0; i < 4; i++) { pen.fillStyle = i === 2 ? 'green' : 'grey'; pen.fillRect(i * 100 + 10, 10, 80, 80); }
canvas.onclick = (e) => { document.forms[0].seat.value = 'ABCD'[Math.floor(e.offsetX / 100)]; };
</script>`

// pages are by site and path.
var pages = map[string]func(markup, url.Values) string{
	"shop/": func(m markup, _ url.Values) string {
		return m.tag("h1", "", "Corner shop") + m.mixed(
			m.tag("form", `action="/search"`, m.field("Search", "q", "search")),
			m.tag("form", `action="/browse"`, m.menu("Category", "category", "Kitchen", "Office"), m.tag("button", "", "Browse")),
			m.tag("a", `href="/checkout"`, "Checkout"))
	},
	"shop/search": func(m markup, query url.Values) string {
		var found []string
		for _, p := range products {
			if words := strings.Fields(" ? " + query.Get("q")); strings.Contains(p.name, strings.ToLower(words[len(words)-1])) {
				found = append(found, m.tag("li", "", m.tag("a", `href="/item?name=`+url.QueryEscape(p.name)+`"`, p.name), m.tag("span", "", fmt.Sprint("$", p.price))))
			}
		}
		return m.tag("h1", "", "Results for "+html.EscapeString(query.Get("q"))) + m.tag("ul", "", m.mixed(found...))
	},
	"shop/item": func(m markup, query url.Values) string {
		return m.tag("h1", "", html.EscapeString(query.Get("name"))) + m.form("cart", "Add to cart", hidden("product", query.Get("name")), m.field("Quantity", "quantity", "number"))
	},
	"shop/browse": func(m markup, query url.Values) string {
		var cards []string
		for _, p := range products {
			if p.category == query.Get("category") {
				cards = append(cards, m.tag("li", "", m.tag("h3", "", p.name), m.tag("span", "", fmt.Sprint("$", p.price)), m.form("buy", "Buy", hidden("product", p.name))))
			}
		}
		return m.tag("h1", "", "Products") + m.tag("ul", "", m.mixed(cards...))
	},
	"shop/checkout": func(m markup, _ url.Values) string {
		return m.tag("h1", "", "Payment") + m.form("pay", "Pay", m.field("Name on card", "name", "text"), m.field("Card number", "card", "text"))
	},
	"forum/": func(m markup, _ url.Values) string {
		var posts []string
		for _, title := range []string{"Best soil for basil", "Pruning roses", "Slugs again", "Seed swap"} {
			posts = append(posts, m.tag("li", "", m.tag("span", "", title), m.form("vote", "Upvote", hidden("post", title))))
		}
		return m.tag("h1", "", "Garden forum") + m.mixed(m.tag("ul", "", m.mixed(posts...)), m.tag("a", `href="/login"`, "Members"), m.tag("a", `href="/thread"`, "Open thread"))
	},
	"forum/login": func(m markup, _ url.Values) string {
		return m.tag("h1", "", "Members only") + m.form("login", "Sign in", m.field("Username", "user", "text"), m.field("Password", "password", "password"))
	},
	"forum/thread": func(m markup, _ url.Values) string {
		return m.tag("h1", "", "What are you growing?") + m.tag("iframe", `src="/editor" title="Editor" width="500" height="260"`)
	},
	"forum/editor": func(m markup, _ url.Values) string {
		return m.form("reply", "Post", m.tag("label", "", "Your reply", m.tag("textarea", `name="text"`)))
	},
	"mail/": func(m markup, _ url.Values) string {
		var rows []string
		for _, subject := range []string{"Invoice due", "Lunch on Friday", "Weekly digest", "Parcel delayed"} {
			form := strings.Replace(m.form("delete", "Delete", hidden("subject", subject)), "<form", `<form onsubmit="return confirm('Delete it?')"`, 1)
			rows = append(rows, m.tag("tr", "", m.tag("td", "", subject), m.tag("td", "", form)))
		}
		return m.tag("h1", "", "Inbox") + m.mixed(m.tag("a", `href="/compose"`, "Compose"), m.tag("table", "", "<tr><th>Subject<th>Actions</tr>", m.mixed(rows...)))
	},
	"mail/compose": func(m markup, _ url.Values) string {
		return m.tag("h1", "", "New message") + m.form("send", "Send", m.field("To", "to", "email"), m.field("Subject", "subject", "text"), m.field("Attachment", "file", "file"))
	},
	"dashboard/": func(m markup, query url.Values) string {
		figures := ""
		if region := query.Get("region"); revenue[region] != "" {
			figures = m.tag("h2", "", "Figures for "+region) + m.mixed("<p>Revenue: <b>"+revenue[region]+"</b></p>", "<p>Refunds: <b>$310</b></p>")
		}
		return m.tag("h1", "", "Sales") + m.mixed(figures, m.tag("a", `href="/report" target="_blank"`, "Reports"),
			m.tag("form", "", m.menu("Region", "region", "North", "South", "West"), m.tag("button", "", "Show")))
	},
	"dashboard/report": func(m markup, _ url.Values) string {
		return m.tag("h1", "", "New report") + m.form("export", "Export", m.field("Title", "title", "text"))
	},
	"booking/": func(m markup, _ url.Values) string {
		board := m.tag("fieldset", "", "<legend>Board</legend>", m.mixed(
			m.tag("label", "", m.tag("input", `type="radio" name="board" value="Breakfast"`), "Breakfast"),
			m.tag("label", "", m.tag("input", `type="radio" name="board" value="Full board"`), "Full board")))
		return m.tag("h1", "", "Book a room") + m.form("book", "Book", m.field("Guest", "guest", "text"), m.field("Arrival", "arrival", "date"),
			m.menu("Room", "room", "Single", "Double", "Suite"), board, m.field("I accept the terms", "terms", "checkbox"))
	},
	"booking/seats": func(m markup, _ url.Values) string {
		return m.tag("h1", "", "Choose a seat") + m.form("seat", "Reserve", hidden("seat", ""), m.field("Guest", "guest", "text"), m.tag("p", "", seatMap))
	},
}
