# In this folder:
#   conda env create -f environment.yml
#   conda activate regression-course
#   course start
name: regression-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - alembic>=1.7
  - anywidget>=0.9,<0.12
  - babel>=2.14
  - beautifulsoup4>=4.14
  - ipykernel>=7,<7.5
  - ipython>=9,<10
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter_client>=8.10,<9
  - jupyter_core>=5.9.1
  - jupyter_server>=2.14,<3
  - jupyterlab>=4.4,<5
  - latex2mathml>=3.77
  - lazy-loader>=0.4
  - markupsafe>=2.1
  - matplotlib-base>=3.10
  - mistune>=3.1
  - nbclient>=0.10,<0.12
  - nbformat>=5.11.1
  - nbgrader>=0.9.5,<0.10
  - nh3>=0.3
  - numpy>=2.2
  - pandas>=2.3
  - pillow>=11
  - psutil>=6
  - pyzmq>=26
  - rapidfuzz>=3
  - scikit-learn>=1.9
  - sqlalchemy>=2.0.31,<2.2
  - tqdm>=4.66
  - traitlets>=5.14
  - xlsxwriter>=3.2
  - pip
  - pip:
      # These two confine students' code in `course grade`, and conda-forge has neither.
      - landlockpy>=0.2,<0.3 ; sys_platform == 'linux'
      - seccompy>=0.2,<0.3 ; sys_platform == 'linux'
      # The versions of these two on conda-forge are too old for `course score`.
      - polars>=2.2,<3
      - python-calamine>=0.12
      - .
