// Package consent holds what a person has let an agent do in their own browser, and the questions that wait for them.
//
// Nothing here is stored: a grant ends with its session. An agent can only ask. The answer comes from the person, by way of
// their MCP client, the extension's popup or the dashboard.
package consent
