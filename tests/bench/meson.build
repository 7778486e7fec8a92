foreach name : ['engine', 'frame']
  executable('bench-' + name, 'bench-' + name + '.c', dependencies: support)
endforeach
