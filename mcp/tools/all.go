package tools

import (
	"slices"

	"github.com/openchrome/openchrome/internal/registry"
)

// Family is a group of tools, as the reference shows them.
type Family struct {
	Title string
	Tools []*registry.Tool
}

// Families lists every tool.
func Families() []Family {
	return []Family{
		{"Navigating", navigationTools()},
		{"Reading", readingTools()},

		{"Finding and acting", slices.Concat(actingTools(), formTools(), pointerTools(), waitingTools())},

		{"Scripts", scriptTools()},

		{"Logs and downloads", slices.Concat(logTools(), downloadTools())},

		{"Cookies and storage", siteDataTools()},

		{"Emulation and interception", slices.Concat(emulationTools(), interceptTools())},

		{"Tabs and workers", slices.Concat(tabTools(), workerTools(), stateTools())},

		{"Working with a person", slices.Concat(consentTools(), filmTools(), passkeyTools())},

		{"Workflows", slices.Concat(workflowTools(), agentTools())},

		{"Plans and batches", slices.Concat(planTools(), batchTools(), scrapingTools())},

		{"Routines", routineTools()},

		{"Memory", memoryTools()},

		{"The tool list", listTools()},
	}
}

// All is Families as one list.
func All() (all []*registry.Tool) {
	for _, family := range Families() {
		all = append(all, family.Tools...)
	}
	return all
}
