function paritybench_serve(request_pipe, reply_pipe, log_file)
  % Octave's half of the stock worker: answer octave_host.py until it closes the pipe.
  % A request is JSON. A reply is a line of JSON, then the doubles of each array that it announces.
  crash_dumps_octave_core(false);
  % oct2py searches the terminal for prompts, so what a library prints must stay off it.
  terminal = fopen('/dev/tty', 'w');
  print_to(fopen(log_file, 'a'));
  requests = fopen(request_pipe, 'r');
  replies = fopen(reply_pipe, 'w');
  if ~isempty(getenv('PARITYBENCH_GLUE'))
    addpath(getenv('PARITYBENCH_GLUE'));
  end
  % Structs serve as maps: Octave takes any text as a field name, and containers.Map is far slower.
  adapters = tables = slots = results = struct();
  % The length comes first because fgetl looks past the end of its line, and would wait there.
  while ~isempty(bytes = fread(requests, 1, 'uint32'))
    request = jsondecode(fread(requests, [1, bytes], 'char=>char'), 'makeValidName', false);
    reply = struct();
    arrays = {};
    try
      if isfield(request, 'adapter') && ~isfield(adapters, request.adapter)
        adapters.(request.adapter) = load_adapter(request.adapter, fieldnames(adapters));
      end
      switch request.op
        case 'call'
          [results.(request.slot), reply] = time_calls(slots.(request.slot), request.batch);
        case 'observe'
          [arrays, reply] = observe(results.(request.slot), request.names);
        case 'bind'
          slots.(request.slot) = results.(request.slot) = [];
          slots.(request.slot) = bind_call(adapters.(request.adapter), request, tables);
        case 'load'
          tables.(request.path) = read_table(request.path);
          arrays = {tables.(request.path)};
        case 'unload'
          tables = slots = results = struct();
        case 'describe'
          if isfield(adapters.(request.adapter), 'describe')
            reply.facts = adapters.(request.adapter).describe();
          end
        case 'hello'
          reply = struct('pid', getpid(), 'version', version());
      end
      reply.shapes = cellfun(@size, arrays, 'UniformOutput', false);
      header = jsonencode(reply);
    catch failure
      header = jsonencode(struct('error', failure.message, 'identifier', failure.identifier));
      arrays = {};
    end
    fwrite(replies, [header, "\n"]);
    for index = 1:numel(arrays)
      fwrite(replies, arrays{index}, 'double');
    end
    fflush(replies);
  end
  print_to(terminal);
end

function print_to(file)
  dup2(file, stdout);
  dup2(file, stderr);
end

function adapter = load_adapter(file, loaded)
  [folder, name] = fileparts(file);
  % Octave holds one function of a name, and replacing it would break the first adapter's handles.
  if any(endsWith(loaded, ['/', name, '.m']))
    error('another adapter in this worker is named %s.m; rename %s', name, file);
  end
  addpath(folder);
  if ~is_same_file(which(name), file)
    error('Octave cannot call %s: it needs a function''s name, and a path without a colon', file);
  end
  adapter = feval(name);
  if ~isstruct(adapter)
    error('%s returned %s, not a struct of function handles', file, class(adapter));
  end
end

function values = read_table(file)
  % textscan is faster, but misreads the last digit of most numbers.
  values = dlmread(file, ',', 1, 0);
  if isempty(values)
    values = zeros(0, 1 + sum(fileread(file) == ','));
  end
end

function value = restore_numbers(value)
  % Undo _exact of octave_host.py.
  if iscell(value)
    value = cellfun(@restore_numbers, value, 'UniformOutput', false);
  elseif isfield(value, 'paritybench_doubles')
    value = hex2num(value.paritybench_doubles);
  elseif isstruct(value)
    for [field, name] = value
      if isstruct(field) || iscell(field)
        value.(name) = restore_numbers(field);
      end
    end
  end
end

function timed = bind_call(adapter, call, tables)
  call.params = restore_numbers(call.params);
  call.options = restore_numbers(call.options);
  call.data = struct();
  for [origin, name] = call.inputs
    if isempty(origin.columns)
      call.data.(name) = origin.path;
    else
      % A slice shares the table's memory. The product is a copy, which a MEX file can spoil for no other row.
      call.data.(name) = 1 * tables.(origin.path)(:, origin.columns(1) + 1:origin.columns(2));
    end
  end
  name = call.('function');
  if isfield(adapter, 'bind')
    timed = adapter.bind(call);
  elseif isfield(adapter, name)
    [method, data, params] = deal(adapter.(name), call.data, call.params);
    timed = @() method(data, params);
  else
    [~, stem, extension] = fileparts(call.adapter);
    error('paritybench:not_available', '%s%s has no %s', stem, extension, name);
  end
  if ~is_function_handle(timed)
    error('bind must return the function to time');
  end
end

function [result, reply] = time_calls(timed, batch)
  cpu = cputime();
  start = tic();
  for repeat = 1:batch
    result = timed();
  end
  seconds = toc(start);
  reply = struct('seconds', seconds, 'cpu', cputime() - cpu);
end

function [arrays, reply] = observe(result, wanted)
  if ~isstruct(result) || ~isscalar(result)
    error('the adapter returned %s, not one struct of observations', class(result));
  end
  arrays = {};
  reply = struct('names', {{}}, 'keys', struct());
  for [value, name] = result
    if ~isempty(wanted) && ~any(strcmp(name, wanted))
      continue
    end
    if is_function_handle(value)
      value = value();
    end
    if isa(value, 'containers.Map')
      reply.keys.(name) = keys(value);
      value = cell2mat(values(value));
    end
    if ~(isnumeric(value) || islogical(value)) || iscomplex(value)
      kind = merge(iscomplex(value), 'complex', class(value));
      error('observation %s is of class %s, not real numbers', name, kind);
    end
    reply.names{end + 1} = name;
    arrays{end + 1} = full(double(value));
  end
end
