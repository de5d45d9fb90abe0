// Package routines tests recording, replay and the built-in agent, against a scripted model.
package routines
