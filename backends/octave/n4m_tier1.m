function adapter = n4m_tier1()
  % `matlab_tier1`: any method through the MEX function.
  adapter = struct('bind', @bind, 'describe', @() n4m_mex('describe'));
end

function timed = bind(call)
  [handle, ~, outputs] = n4m_mex('open', call.target, call.params, call.threads);
  method = n4m_own(handle);
  timed = n4m_observer(call, outputs, @(inputs) run_method(method, inputs), ...
                       @(model, verb, X) n4m_mex('apply', model.handle, verb, 'X', X), ...
                       @(model) n4m_mex('details', model.handle));
end

function [values, model] = run_method(method, inputs)
  [values, model] = n4m_mex('run', method.handle, inputs{:});
  if ~isempty(model)
    model = n4m_own(model);
  end
end
