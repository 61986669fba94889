% usage: loop.m CSV CALLS BINDING_FOLDER. Prints the median milliseconds of fitting and predicting PLS.
words = argv();
addpath(words{3}, getenv('PARITYBENCH_GLUE'));
table = dlmread(words{1}, ',', 1, 0);
X = table(:, 1:end - 1);
y = table(:, end);
params = struct('n_components', 4, 'solver', 'svd', 'scale_x', false, 'scale_y', false);
method = n4m_mex('open', 'models.pls.pls_regression', params, 1);
times = zeros(str2double(words{2}) + 1, 1);
for call = 1:numel(times)
  start = tic();
  [values, handle] = n4m_mex('run', method, 'X', X, 'y', y);
  model = n4m_own(handle);
  times(call) = toc(start);
end
disp(1e3 * median(times(2:end)));
