function adapter = binding()
  % The Octave row: a handle for each method. fit_ridge stands in for your toolbox: addpath the real one here.
  adapter = struct('ridge', @run_ridge);
end

function result = run_ridge(data, params)
  model = fit_ridge(data.X, data.y, params.alpha);
  result.predictions = model(data.X);
  result.heldout = @() model(data.X_heldout);
end

function model = fit_ridge(X, y, alpha)
  centred = X - mean(X, 1);
  coefficients = (centred' * centred + alpha * eye(size(X, 2))) \ (centred' * (y - mean(y, 1)));
  intercept = mean(y, 1) - mean(X, 1) * coefficients;
  model = @(rows) rows * coefficients + intercept;
end
