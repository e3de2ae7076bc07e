// Package repotest holds the tests of the repository as a whole: its layout,
// its use from outside the module, and the demo.
package repotest
