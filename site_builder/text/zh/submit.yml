submit:
  title: 提交模型
  lead: 你自己评测视频，然后发送一个很小的结果文件即可，不必上传视频。
  get: 获取用例
  download: 下载工具包（{megabytes} MB）
  holds: 工具包里有用例和评测设置。把它解压到名为 kit 的目录，即可在 cases.jsonl 中查看用例。
  complete: 用例用到的所有文件也都在其中。
  left_out: 以下文件不在工具包中，请向维护者索取。包内的 README.txt 写明了每个文件应放的位置：
  runs_code: 包内含有本基准自定义指标的 Python 文件，评测时会运行它们，请先阅读。
  no_kit: 本基准的用例没有公开下载。请向维护者索取工具包，即包含用例和评测设置的压缩包。
  contact: 联系方式：
  no_contact: 维护者即本站的发布者。
  kind:
    input_image: 输入图像
    input_video: 给定片段
    reference_video: 参考视频
    camera_poses: 相机位姿文件
    actions: 操作记录
    plugin: 本基准自定义指标的文件
    weights: 网络权重
  make: 生成视频
  make_text: "为每个用例生成一个视频，保存为 <code>my-videos/&lt;sample_id&gt;.mp4</code>。"
  make_stems: "若用例有 <code>prediction_stem</code>，请用它代替 id 作为文件名。"
  make_seeds: "若一个用例需要多个视频，请依次命名为 <code>&lt;sample_id&gt;_seed0.mp4</code>、<code>&lt;sample_id&gt;_seed1.mp4</code> 等。"
  make_suites: "若两个测试集中有相同的 id，请使用 <code>my-videos/&lt;suite&gt;/&lt;sample_id&gt;.mp4</code>。"
  make_versions: 如果你的模型已在某个版本中有排名，只需补上下一个版本新增的用例。
  suite: 测试集
  cases: 用例数
  new_cases: 本版本新增
  seeds: 每个用例的视频数
  score: 评测
  score_text: 安装 worldatlas {release} 后运行以下命令，即可得到 my-model.bundle：
  send: 发送提交包
  send_text: 把 my-model.bundle 发给维护者。在维护者重新评测你的视频之前，你的这一行会标为“作者自报”。
  more: 详见手册
  readme: |
    {title}

    cases.jsonl 列出了全部用例。请为每个用例生成一个视频，保存为 my-videos/<sample_id>.mp4。
    安装 worldatlas {release} 后运行以下命令，再把 my-model.bundle 发给维护者：

        worldatlas pack 本目录 my-videos --model my-model
  readme_left_out: |
    末尾列出的文件不在本工具包中。请向维护者索取，并按所列路径放入本目录。
