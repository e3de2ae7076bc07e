//go:build !linux

package main

// useHugePages does nothing, as only Linux has the setting.
func useHugePages() {}
