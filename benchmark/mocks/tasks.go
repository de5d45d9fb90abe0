package mocks

// Values are a task's particulars, by name.
type Values = map[string]string

// Task is something to do on a site. Its texts have ${name} for each value.
type Task struct {
	Name, Site, Path string
	// Prompt is for a model, and Demonstration the steps of a plan that does it once, to be recorded.
	Prompt, Demonstration string
	// Recorded are the values of the demonstration, and Other those of a replay or a model.
	Recorded, Other Values
	// Answer is the id of the option that answers the compiler's question, if it is to ask one.
	Answer string
	// Event is the one that must be logged, as its name and then its fields. Reads is what must be reported.
	Event []string
	Reads string
}

// The secrets that tasks use, under the names that the compiler gives them.
const (
	Password = "marrow-trellis-88"
	Card     = "4242424242424242"
)

// Files are those that tasks upload, with their contents.
var Files = Values{"agenda.txt": "the agenda", "minutes.txt": "the minutes"}

func click(query string) string {
	return `{"tool":"interact","args":{"query":"` + query + `"}},`
}

func fill(fields, submit string) string {
	return `{"tool":"fill_form","args":{"fields":{` + fields + `},"submit":"` + submit + `"}},`
}

// Tasks are all of them.
var Tasks = []Task{
	{
		Name: "shop-search", Site: "shop", Prompt: `Put ${quantity} of "${product}" in the cart.`,
		Demonstration: fill(`"Search":"${product}"`, "") + `{"tool":"computer","args":{"action":"key","text":"Enter"}},` + click("${product} link") + fill(`"Quantity":"${quantity}"`, "Add to cart"),
		Recorded:      Values{"product": "Steel kettle", "quantity": "2"}, Other: Values{"product": "Floor lamp", "quantity": "5"},
		Event: []string{"cart", "product", "${product}", "quantity", "${quantity}"},
	},
	{
		Name: "shop-cheapest", Site: "shop", Prompt: "Buy the cheapest product in ${category}.",
		Demonstration: fill(`"Category":"${category}"`, "Browse") + click("second Buy button"), Answer: "lowest $#",
		Recorded: Values{"category": "Kitchen", "cheapest": "Glass teapot"}, Other: Values{"category": "Office", "cheapest": "Ink pen"},
		Event: []string{"buy", "product", "${cheapest}"},
	},
	{
		Name: "shop-pay", Site: "shop", Prompt: "Check out as ${name}, with the card number ${SECRET:shop_card_number}.",
		Demonstration: click("Checkout") + fill(`"Name on card":"${name}","Card number":"`+Card+`"`, "Pay"),
		Recorded:      Values{"name": "First Customer"}, Other: Values{"name": "Second Customer"},
		Event: []string{"pay", "name", "${name}", "card", Card},
	},
	{
		Name: "forum-login", Site: "forum", Prompt: "Sign in as ${user}, with the password ${SECRET:forum_password}.",
		Demonstration: click("Members") + fill(`"Username":"${user}","Password":"`+Password+`"`, "Sign in"),
		Recorded:      Values{"user": "gardener"}, Other: Values{"user": "beekeeper"},
		Event: []string{"login", "user", "${user}", "password", Password},
	},
	{
		Name: "forum-vote", Site: "forum", Prompt: `Upvote the post "${post}".`,
		Demonstration: click("second Upvote button"), Answer: "parameter",
		Recorded: Values{"post": "Pruning roses"}, Other: Values{"post": "Slugs again"},
		Event: []string{"vote", "post", "${post}"},
	},
	{
		Name: "forum-reply", Site: "forum", Prompt: "Reply to the open thread with exactly: ${text}",
		Demonstration: click("Open thread") + fill(`"Your reply":"${text}"`, "Post"),
		Recorded:      Values{"text": "Tomatoes, mostly"}, Other: Values{"text": `Beans & "peas" <b>`},
		Event: []string{"reply", "text", "${text}"},
	},
	{
		Name: "mail-send", Site: "mail", Prompt: `Send ${to} a message with the subject "${subject}", and attach ${file}.`,
		Demonstration: click("Compose") + `{"tool":"file_upload","args":{"query":"Attachment","filePaths":["${file}"]}},` + fill(`"To":"${to}","Subject":"${subject}"`, "Send"),
		Recorded:      Values{"to": "team@example.com", "subject": "Agenda", "file": "agenda.txt", "content": "the agenda"},
		Other:         Values{"to": "board@example.com", "subject": "Minutes", "file": "minutes.txt", "content": "the minutes"},
		Event:         []string{"send", "to", "${to}", "subject", "${subject}", "file", "${content}"},
	},
	{
		Name: "mail-delete", Site: "mail", Prompt: `Delete the message "${subject}".`,
		Demonstration: click("third Delete button") + `{"tool":"dialog","args":{"action":"accept"}},`, Answer: "parameter",
		Recorded: Values{"subject": "Weekly digest"}, Other: Values{"subject": "Invoice due"},
		Event: []string{"delete", "subject", "${subject}"},
	},
	{
		Name: "dashboard-read", Site: "dashboard", Prompt: "What is the revenue of the ${region} region? Give it as the page writes it.",
		Demonstration: fill(`"Region":"${region}"`, "Show") + `{"tool":"extract","args":{"fields":{"revenue":"Revenue"}}},`,
		Recorded:      Values{"region": "North"}, Other: Values{"region": "West", "revenue": "$21,900"}, Reads: "${revenue}",
	},
	{
		Name: "dashboard-export", Site: "dashboard", Prompt: `Export a report with the title "${title}".`,
		Demonstration: `{"tool":"interact","args":{"query":"Reports"},"saveAs":"opened","parseResult":{"extractField":"popups"}},` +
			`{"tool":"fill_form","args":{"tabId":"${opened.0}","fields":{"Title":"${title}"},"submit":"Export"}},`,
		Recorded: Values{"title": "First quarter"}, Other: Values{"title": "Year end"},
		Event: []string{"export", "title", "${title}"},
	},
	{
		Name: "booking-room", Site: "booking", Prompt: "Book a ${room} with ${board} for ${guest}, arriving on ${arrival}.",
		Demonstration: fill(`"Guest":"${guest}","Arrival":"${arrival}","Room":"${room}","Board":"${board}","I accept the terms":true`, "Book"),
		Recorded:      Values{"guest": "First Guest", "arrival": "2030-03-04", "room": "Double", "board": "Breakfast"},
		Other:         Values{"guest": "Second Guest", "arrival": "2030-11-25", "room": "Suite", "board": "Full board"},
		Event:         []string{"book", "guest", "${guest}", "arrival", "${arrival}", "room", "${room}", "board", "${board}", "terms", "on"},
	},
	{
		Name: "booking-seat", Site: "booking", Path: "/seats", Prompt: "Reserve the green seat for ${guest}.",
		Demonstration: `{"tool":"interact","args":{"like":{"role":"canvas","name":"Seat map","at":[0.62,0.5]}}},` + fill(`"Guest":"${guest}"`, "Reserve"),
		Recorded:      Values{"guest": "First Guest"}, Other: Values{"guest": "Second Guest"},
		Event: []string{"seat", "seat", "C", "guest", "${guest}"},
	},
}
