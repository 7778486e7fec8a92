foreach name : ['engine', 'frame', 'gantt', 'zoom', 'space', 'brush', 'requests', 'phases', 'query']
  executable('bench-' + name, 'bench-' + name + '.c', dependencies: support)
endforeach
