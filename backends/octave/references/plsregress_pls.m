function adapter = plsregress_pls()
  % SIMPLS by plsregress, from Octave's statistics package.
  package = find_statistics();
  % Not `pkg load`: this Octave may not be the one that the package's compiled parts were built for.
  addpath(package, '-end');
  described = fileread(fullfile(package, 'packinfo', 'DESCRIPTION'));
  release = regexp(described, '^Version: *(\S+)', 'tokens', 'once', 'lineanchors'){1};
  adapter = struct('pls', @pls, 'describe', @() struct('statistics', release));
end

function folder = find_statistics()
  % This Octave's own package, or else the system's: conda-forge has none, and plsregress is plain Octave code.
  own = cellfun(@(package) package.dir, pkg('list', 'statistics'), 'UniformOutput', false);
  folders = [own(:); glob('/usr/share/octave/packages/statistics-*')];
  if isempty(folders)
    error('Octave''s statistics package is missing; on Debian or Ubuntu, run `apt-get install octave-statistics`');
  end
  folder = folders{1};
end

function result = pls(data, params)
  if ~(params.center_x && params.center_y)
    error('paritybench:not_available', 'plsregress always centres X and y');
  end
  if columns(data.y) > 1 && ~strcmp(params.solver, 'simpls')
    error('paritybench:not_available', 'plsregress is SIMPLS, which is another model than %s for several targets', ...
          params.solver);
  end
  [X, x_spread] = scaled(data.X, params.scale_x);
  [y, y_spread] = scaled(data.y, params.scale_y);
  % Release 1.5 insists on six outputs. Later ones give more, and put an intercept above the coefficients.
  [~, ~, ~, ~, beta, ~] = plsregress(X, y, params.n_components);
  coefficients = beta(end - columns(X) + 1:end, :) .* y_spread ./ x_spread';
  intercept = mean(data.y, 1) - mean(data.X, 1) * coefficients;
  result.predictions = data.X * coefficients + intercept;
  result.heldout = @() data.X_heldout * coefficients + intercept;
  result.coefficients = coefficients;
end

function [values, spread] = scaled(values, wanted)
  spread = 1;
  if wanted
    spread = std(values, 0, 1);
    spread(spread == 0) = 1;
    values = values ./ spread;
  end
end
