// Package envobject is the old name of package define.
package envobject

import "github.com/esvue/esvue/plugin/app/internal/toolchain/define"

// Objects is define.Objects.
type Objects = define.Objects
