from hardware.source.files import generated
from hardware.source.models import MODELS

for path, text in generated().items():
    path.write_text(text, encoding="utf-8")
for model in MODELS:
    if not model.is_fresh:
        model.render()
