function timed = n4m_observer(call, outputs, run, apply_verb, details)
  % The function to time, for both tiers. `outputs` is the method's list of them, empty for a procedure.
  % `[values, model] = run(inputs)` takes name-value pairs; `apply_verb(model, verb, X)` and `details(model)` follow.
  data = call.data;
  if isfield(data, 'X_heldout')
    data = rmfield(data, 'X_heldout');
  end
  inputs = [fieldnames(data), struct2cell(data)]'(:)';
  % Two boxes, because the layout's handles hold the latest model, and Octave never frees a cycle.
  latest = N4mBox();
  layout = N4mBox();
  lay_out = @(names) renamed(deferred_outputs(call, outputs, names, latest, apply_verb, details), names, call.options);
  timed = @() observe(run, inputs, latest, layout, lay_out);
end

function observations = observe(run, inputs, latest, layout, lay_out)
  [values, latest.value] = run(inputs);
  plan = layout.value;
  % Only a fit tells what libn4m records. The warm-up finds out, and the samples are spared the work.
  if isempty(plan)
    plan = layout.value = lay_out(fieldnames(values));
  end
  observations = cell2struct([struct2cell(values); plan.deferred](plan.given), plan.names, 1);
end

function deferred = deferred_outputs(call, outputs, timed_names, latest, apply_verb, details)
  % The method's other outputs, then libn4m's record of the fit, each as a function of the latest model.
  deferred = struct();
  if isempty(outputs)
    return
  end
  for name = fieldnames(details(latest.value))'
    if ~any(strcmp(name{1}, timed_names))
      deferred.(name{1}) = @() details(latest.value).(name{1});
    end
  end
  for index = 2:numel(outputs)
    output = outputs(index);
    rows = merge(output.heldout, 'X_heldout', 'X');
    if isfield(call.data, rows)
      deferred.(output.name) = @() apply_verb(latest.value, output.verb, call.data.(rows));
    end
  end
end

function plan = renamed(deferred, timed_names, options)
  % Which outputs to give, and under what names. A renamed one displaces one that had its new name.
  names = [timed_names; fieldnames(deferred)];
  given = true(size(names));
  if isfield(options, 'rename')
    moved = isfield(options.rename, names);
    names(moved) = cellfun(@(name) options.rename.(name), names(moved), 'UniformOutput', false);
    given = moved | ~ismember(names, names(moved));
  end
  plan = struct('deferred', {struct2cell(deferred)}, 'given', given, 'names', {names(given)});
end
