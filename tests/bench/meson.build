foreach name : ['engine', 'frame', 'gantt', 'zoom', 'brush']
  executable('bench-' + name, 'bench-' + name + '.c', dependencies: support)
endforeach
