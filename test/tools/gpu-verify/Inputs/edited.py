"""Print a file with each line that holds `// after:` replaced by what follows that."""

import re
import sys
from pathlib import Path

print(re.sub(r"(?m)^[^`\n]*// after:", "", Path(sys.argv[1]).read_text()))
