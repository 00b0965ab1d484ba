// Shows each page of a finished PDF, whose bytes arrive as a JSON array.
#let pdf = bytes(json(bytes(sys.inputs.pdf)))
#set page(width: auto, height: auto, margin: 0pt)
#for number in range(1, int(sys.inputs.pages) + 1) { page(image(pdf, format: "pdf", page: number)) }
