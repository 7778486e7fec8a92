foreach name : ['engine', 'frame', 'gantt', 'zoom', 'brush', 'requests', 'phases']
  executable('bench-' + name, 'bench-' + name + '.c', dependencies: support)
endforeach
