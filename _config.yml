title: Linear Regression, Checked
author: the Linear Regression, Checked contributors
copyright: "2027"
only_build_toc_files: false
exclude_patterns:
  [".*", "_build", "*.md", "**/.*", benchmarks, booktools, course, linreg, tests]

execute:
  # Every build runs every cell, so a false step or a stale number cannot reach the site.
  execute_notebooks: inline
  timeout: 600

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  extra_footer: Text under CC BY 4.0. Code under the MIT licence.

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_exercise
    - sphinx_proof
    - sphinx-mathjax-offline
  local_extensions:
    booktools.execution: .
    booktools.folding: .
    booktools.paper: .
    booktools.repository: .
    booktools.solutions: .
    booktools.theme: .
  config:
    language: en
    autodoc_member_order: bysource
    autodoc_typehints: none
    default_role: code
    napoleon_use_rtype: false
    napoleon_use_ivar: true
    # Types in docstrings are descriptions such as "array of shape (n, p)", not links.
    nitpick_ignore_regex: [["py:(class|obj|exc)", ".*"]]
    myst_heading_anchors: 3
    nb_eval_name_regex: ".*"
    nb_execution_show_tb: true
    nb_output_stderr: remove
    nb_render_markdown_format: myst
    html_static_path: [book/_static]
    html_theme_options:
      # Otherwise the phone menu is dead and the search box appears twice.
      navbar_persistent: []
