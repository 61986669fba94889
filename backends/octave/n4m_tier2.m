function adapter = n4m_tier2()
  % `matlab_tier2`: any estimator through the class N4mEstimator and its verbs.
  adapter = struct('bind', @bind, 'describe', @() n4m_mex('describe'));
end

function timed = bind(call)
  estimator = N4mEstimator(call.target, call.params, call.threads);
  main = estimator.outputs(1);
  rows = {call.data.X};
  if isfield(call.data, 'y')
    rows = [rows, {'y', call.data.y}];
  end
  timed = n4m_observer(call, estimator.outputs, @(inputs) fit_and_use(estimator, inputs, main, rows), ...
                       @use_verb, @(model) details(model));
end

function [values, model] = fit_and_use(estimator, inputs, main, rows)
  model = fit(estimator, inputs{:});
  values.(main.name) = use_verb(model, main.verb, rows{:});
end

function values = use_verb(model, verb, X, varargin)
  switch verb
    case {'predict', 'classify'}
      values = predict(model, X);
    case 'decision'
      values = decision(model, X);
    case 'probabilities'
      values = probabilities(model, X);
    case 'transform'
      values = transform(model, X);
    case 'selected'
      values = selected_features(model);
    case 'kept'
      values = kept_samples(model, X, varargin{:});
  end
end
