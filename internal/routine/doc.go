// Package routine turns a recording into a plan that a person can read and edit, keeps it as Markdown, and replays it.
//
// Compiling and replaying need no model. Where a trace can be read in more than one way, the compiler asks and does not guess.
// A step that cannot find its element stops the replay, and a model may then be asked for a repair, which is only offered.
package routine
