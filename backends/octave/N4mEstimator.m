classdef N4mEstimator
  % A libn4m estimator. `fit` returns a fitted copy, which has the verbs of the method's role.
  %
  %   estimator = N4mEstimator('models.pls.pcr', struct('n_components', 4), 1);
  %   predictions = predict(fit(estimator, 'X', X, 'y', y), X_new);

  properties (SetAccess = private)
    role
    % The name and verb of each output, the main one first.
    outputs
  end

  properties (Access = private)
    method
    model
  end

  methods
    function self = N4mEstimator(target, params, threads)
      [handle, self.role, self.outputs] = n4m_mex('open', target, params, threads);
      self.method = n4m_own(handle);
      if strcmp(self.role, 'procedure')
        error('paritybench:not_available', 'a procedure leaves no fitted object for a class to hold');
      end
    end

    function self = fit(self, varargin)
      self.model = n4m_own(n4m_mex('fit', self.method.handle, varargin{:}));
    end

    % A regressor's predictions, or a classifier's labels.
    function values = predict(self, X)
      values = apply(self, merge(strcmp(self.role, 'classifier'), 'classify', 'predict'), 'X', X);
    end

    function values = decision(self, X)
      values = apply(self, 'decision', 'X', X);
    end

    function values = probabilities(self, X)
      values = apply(self, 'probabilities', 'X', X);
    end

    function values = transform(self, X)
      values = apply(self, 'transform', 'X', X);
    end

    function mask = selected_features(self)
      mask = logical(apply(self, 'selected'));
    end

    % A filter on the response also takes 'y', y.
    function mask = kept_samples(self, X, varargin)
      mask = logical(apply(self, 'kept', 'X', X, varargin{:}));
    end

    % What libn4m recorded during the fit.
    function recorded = details(self)
      recorded = n4m_mex('details', model_handle(self));
    end
  end

  methods (Access = private)
    function values = apply(self, varargin)
      values = n4m_mex('apply', model_handle(self), varargin{:});
    end

    function handle = model_handle(self)
      if isempty(self.model)
        error('n4m:error', 'the estimator is not fitted');
      end
      handle = self.model.handle;
    end
  end
end
